"""The conda half of a lock."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence

import rattler
from rattler.exceptions import GatewayError, InvalidMatchSpecError, SolverError
from rattler.package import PathsJson

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import Problem
from wslgpu.onhost.probe.packages import distributions_in
from wslgpu.stacks.lock import CondaPackage
from wslgpu.store import addresses, pypi

# The oldest system that we support, with a driver new enough for any build.
HOST = {"__unix": "0", "__linux": "4.19", "__glibc": f"2.{pypi.GLIBC}", "__cuda": "13.9"}
PLATFORMS = ("linux-64", "noarch")


def solve(
    specs: Sequence[str], channels: Sequence[str], keep: Sequence[CondaPackage] = ()
) -> list[CondaPackage]:
    """Packages in `keep` stay as they are unless the specs rule them out."""
    try:
        return asyncio.run(_solve(specs, channels, keep))
    except (SolverError, InvalidMatchSpecError) as error:
        raise Problem(finding("unsolvable", "\n".join(str(error).splitlines()[:14]))) from error
    except GatewayError as error:
        raise Problem(finding("download-failed", f"conda's index: {error}")) from error


async def _solve(
    specs: Sequence[str], channels: Sequence[str], keep: Sequence[CondaPackage]
) -> list[CondaPackage]:
    sources, gateway = {name: addresses.channel(name) for name in channels}, rattler.Gateway()
    # Hosts unpack micromamba with Python's standard library, which has no zstd.
    bootstrap = [spec for spec in specs if spec.startswith("micromamba")] == list(specs)
    formats = rattler.PackageFormatSelection.ONLY_TAR_BZ2 if bootstrap else None
    kept = {package.sha256: package for package in keep}
    known = await gateway.query(
        list(sources.values()), PLATFORMS, [package.name for package in keep], recursive=False
    )
    records = await rattler.solve(
        list(sources.values()),
        specs,
        gateway=gateway,
        platforms=PLATFORMS,
        package_format_selection=formats,
        locked_packages=[record for group in known for record in group if _hash(record) in kept],
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in HOST.items()
        ],
    )
    by_name = {record.name.normalized: record for record in records}
    ordered = [
        by_name[r.name.normalized] for r in rattler.PackageRecord.sort_topologically(records)
    ]
    client = rattler.Client.default_client()

    async def describe(record: rattler.RepoDataRecord) -> CondaPackage:
        if _hash(record) in kept:
            return kept[_hash(record)]
        name = next(
            name for name, source in sources.items() if record.url.startswith(source.base_url)
        )
        return CondaPackage(
            name=record.name.normalized,
            version=str(record.version),
            file=record.file_name,
            sha256=_hash(record),
            size=record.size or 0,
            channel=f"{name}/{record.subdir}",
            provides=await _distributions(record, client),
        )

    return list(await asyncio.gather(*map(describe, ordered)))


def _hash(record: rattler.RepoDataRecord) -> str:
    return (record.sha256 or b"").hex()


async def _distributions(record: rattler.RepoDataRecord, client: rattler.Client) -> dict[str, str]:
    """Conda's names are not PyPI's, so only a package's list of files says what is in it."""
    if not any(re.match(r"python\b(?![-_])", spec) for spec in record.depends):
        return {}
    listing = await PathsJson.from_remote_url(client, record.url)
    return distributions_in(
        entry.relative_path.as_posix() for entry in (listing.paths if listing else [])
    )
