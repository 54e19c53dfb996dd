"""Does one job once in this fresh process. It reads the job, and writes its seconds and its answer."""

import pickle
import sys
import time

# Loading the job imports Isogenie, which stays off the clock. All that follows is on it: the field or the
# scheme, the inputs, planning and compiling.
set_up, share = pickle.load(sys.stdin.buffer)
start = time.perf_counter()
run = set_up()
setting_up = time.perf_counter() - start
seconds, answer = run()
pickle.dump((setting_up / share + seconds, answer), sys.stdout.buffer)
