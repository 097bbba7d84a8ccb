import sys

from wslgpu.onhost.boot import to_json
from wslgpu.onhost.probe import take_snapshot

print(to_json(take_snapshot(sys.argv[1:], apt=[], stores=[]), indent=1))
