"""What a purge removes and what it leaves, in words."""

from labeller.core.plain_text import counted, listed
from labeller.core.purge_plan import PurgePlan


def what_goes(plan: PurgePlan) -> str:
    nouns = {"texts": "text", "events": "decision", "predictions": "run result", "marks": "mark"}
    rows = ", ".join(counted(plan.removed[key], noun) for key, noun in nouns.items())
    if kept := plan.removed.get("originals"):
        rows += f", {counted(kept, 'original')}"
    where = "values and quotes" if plan.from_releases else "quotes"
    if plan.quoting:
        rows += f", the quotes in labels of {listed(plan.quoting, 20)}"
    return f"{listed(plan.docs, 20)} ({rows})" + (f", with the {where} in releases" if plan.releases else "")


def what_stays(plan: PurgePlan) -> list[str]:
    lines = ["The record of the purge: the id, the reason, who and when."]
    if plan.releases and not plan.from_releases:
        lines.append(
            f"Releases {listed(plan.releases, 20)}: the values, without quotes, passages, reasons or notes. "
            "Purge again with --from-releases to take those out too."
        )
    if plan.quoting:
        lines.append(
            f"The values of {listed(plan.quoting, 20)}, without that evidence, and exports already written "
            "of them. A cell that loses a passage is flagged."
        )
    if plan.changelogs:
        lines.append(
            f"The changelog, datacard or manifest of {listed(plan.changelogs, 20)}: the id, and the values, "
            "passages and reasons listed there. They are frozen, and later releases' exports "
            "repeat the changelog."
        )
    if plan.releases:
        lines.append(
            f"Exports already written of {listed(plan.releases, 20)}: values, and any quotes or text."
        )
    lines.append(
        "Earlier backups: everything."
        + (f" Made from here: {listed(plan.backups, 20)}." if plan.backups else "")
    )
    if plan.repository:
        lines.append(
            f"The repository {plan.repository} and every other copy: all that was synced. A purge is not "
            "synced, and the next sync downloads the repository into this workspace's cache again."
        )
    if plan.other_files:
        lines.append(f"Perhaps other files in the workspace's folder: {listed(plan.other_files, 20)}.")
    return [*lines, "The files that it came from. Adding or importing one of them brings it back."]
