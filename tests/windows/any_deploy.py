"""A deploy that knows nothing of wslgpu."""

from io import StringIO

from pyinfra import host
from pyinfra.facts.server import Command
from pyinfra.operations import files, server

awkward = "100% \"odd\" 'text' & $HOME `id` é \\ ^ |"
files.put(src=StringIO(awkward), dest=f"/tmp/{awkward}")
files.put(src="noise", dest="/root/noise", _sudo=True)
files.get(src="/root/noise", dest="noise.back", _sudo=True)
server.shell(commands=f"cat > ~/input # {'x' * 200_000}", _stdin=[awkward, "second"])
server.shell(commands="exit 87", _success_exit_codes=[87])
print("users:", host.get_fact(Command, "id -un"), host.get_fact(Command, "id -un", _sudo=True))
