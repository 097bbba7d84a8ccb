"""For maintainers: `python -m wslgpu.locking.relock [NAME...]` solves the shipped locks again."""

import sys

from wslgpu.locking import conda, wheels
from wslgpu.stacks import lock, presets
from wslgpu.units import size


def solve(name: str, recipe: presets.Recipe) -> lock.Lock:
    packages = conda.solve(recipe.conda, ["conda-forge"])
    python = next((p.version.rpartition(".")[0] for p in packages if p.name == "python"), "3.11")
    provided = {name: version for p in packages for name, version in p.provides.items()}
    found = wheels.solve(recipe.pip, python, provided, recipe.overrides) if recipe.pip else []
    return lock.Lock(name, python, packages, found, recipe.settings)


def main(names: list[str]) -> None:
    for name in names or presets.shipped().recipes:
        solved = solve(name, presets.shipped().recipes[name])
        lock.save(solved, presets.lock_path(name), "Made by `python -m wslgpu.locking.relock`.")
        total = sum(artifact.size for artifact in [*solved.conda, *solved.wheels])
        print(
            f"{name}: {len(solved.conda)} conda packages, {len(solved.wheels)} wheels, {size(total)}"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
