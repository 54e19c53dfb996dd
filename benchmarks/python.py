"""The cost of calls from Python, in microseconds: field operations, and torsion on SIKEp434's first curve."""

import timeit

import isogenie as iso


def main() -> None:
    F, K, N = iso.GF("csidh-512"), iso.GF("2^216*3^137 - 1", 2), 2**216
    E = iso.MontgomeryCurve(K, 6)
    P, Q = E.torsion_basis(N)
    scope = {"E": E, "P": P, "Q": Q, "N": N, "R": 3**130 * P + 5**90 * Q, "phi": E.isogeny(P, N)}
    scope |= {
        "a": F(3) ** 999,
        "b": F(5) ** 999,
        "z": K((3, 4)) ** 999,
        "w": K((5, 6)) ** 999,
        "X": Q.x_point(),
    }
    statements = {
        "a * b": "Fp product, 512 bits",
        "a + b": "Fp sum, 512 bits",
        "z * w": "Fp2 product, 434 bits",
        "P + Q": "sum of points",
        "E.torsion_basis(N)": "basis of E[2^216]",
        "P.weil_pairing(Q, N)": "Weil pairing",
        "P.tate_pairing(Q, N)": "Tate pairing",
        "R.log((P, Q), N)": "logarithm to a basis",
        "phi(X)": "abscissa through degree 2^216",
        "phi(Q)": "full point through it",
        "phi.dual()": "its dual",
    }
    for statement, label in statements.items():
        timer = timeit.Timer(statement, globals=scope)
        number = max(1, int(0.002 / (timer.timeit(3) / 3)))
        print(f"{label:32}{statement:24}{1e6 * min(timer.repeat(40, number)) / number:10.3f}")


if __name__ == "__main__":
    main()
