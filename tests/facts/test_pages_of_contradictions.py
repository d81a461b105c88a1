"""The current contradictions are paged from an index, which must agree with resolving each subject."""

from datetime import UTC, datetime

import pytest

from erstwhile import Vault

NOW = datetime(2025, 6, 1, tzinfo=UTC)
NAMES = ["Atlas", "Kiln", "Élan", "Borealis"]


@pytest.mark.parametrize("private", [True, False])
def test_pages_agree_with_each_subjects_own(tmp_path, private):
    def check(total):
        vault.index()
        each = [found for name in sorted([*NAMES, "Ferry"], key=str.casefold) for found in vault.contradictions(name)]
        assert len(each) == total
        for kind in (None, "value", "stale"):
            wanted = [found for found in each if kind in (None, found.kind)]
            for limit, offset in ((None, 0), (2, 0), (2, 2), (None, 3), (5, 1000)):
                page = vault.contradictions(kind=kind, limit=limit, offset=offset)
                assert (list(page), page.total) == (wanted[offset:][:limit], len(wanted))
                assert page.has_more == (offset + len(page) < len(wanted))

    for name in NAMES:
        (tmp_path / f"{name}.md").write_text("owner:: Ana Ruiz\nstatus:: active", "utf-8")
    rows = "".join(f"| {name} | Raj Patel | paused |\n" for name in NAMES[:3])
    (tmp_path / "Catalogue.md").write_text(f"| Service | Owner | Status |\n|-|-|-|\n{rows}", "utf-8")
    (tmp_path / "Secret.md").write_text("visibility:: private\n\n| Service | Owner |\n|-|-|\n| Borealis | Mia Chen |")
    (tmp_path / "Ferry.md").write_text("owner:: Ana Ruiz")
    (tmp_path / "2025-05-01.md").write_text("| Service | Owner | Since |\n|-|-|-|\n| Ferry | Mia Chen | 2025-09-01 |")
    clock = [NOW]
    with Vault(tmp_path, lambda: clock[-1], include_private=private) as vault:
        check(6 + private)
        clock.append(NOW.replace(month=10))  # only now is Ferry's page in dispute
        check(7 + private)
        (tmp_path / "Catalogue.md").unlink()
        check(1 + private)
