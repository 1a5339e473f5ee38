import subprocess
import sys

SCRIPT = """
import numpy, srsly
from spacy_metaphor.jobs.process import tune_process

tune_process()
assert srsly.msgpack_loads(srsly.msgpack_dumps(numpy.arange(3))).tolist() == [0, 1, 2]
assert srsly.msgpack_encoders.get_all() is srsly.msgpack_encoders.get_all()

@srsly.msgpack_encoders("range")
def encode(value, chain=None):
    return list(value) if isinstance(value, range) else chain(value)

assert srsly.msgpack_loads(srsly.msgpack_dumps(range(2))) == [0, 1]
"""


def test_a_tuned_process_still_finds_a_new_serialiser():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True, timeout=120)
