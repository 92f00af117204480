"""Around the flow: what an increment must do, the services for it, and its commit."""

import errno
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from parejas.errors import InputError, ParejasError
from parejas.evaluation.figures import require_variety
from parejas.evaluation.labelled import Labelled, read_labelled
from parejas.flows.services import Workers, services
from parejas.progress import Progress
from parejas.report.figures import Report
from parejas.settings import Settings
from parejas.similarity.scorer import UNCALIBRATED, Scorer, read_calibration
from parejas.stages import recipe
from parejas.stages.forgetting import Forgetting, forget
from parejas.stages.inputs import Inputs, checked_inputs
from parejas.stages.job import Job, Order
from parejas.stages.ordering import allow_for_changes, allow_for_losses, rebuild_cost
from parejas.store.manifest import Manifest
from parejas.store.run import RunFolder
from parejas.store.shards import Damaged
from parejas.store.spares import changed_since_commit, renew_spares, repair
lazy from parejas.flows.mining import run_flow
lazy from parejas.report.page import render

REPAIRS = 3


@dataclass(frozen=True)
class Update:
    """One call of `mine`, `forget` or `clean`."""

    run: RunFolder
    settings: Settings
    workers: Workers
    progress: Progress
    corpora: Sequence[str] = ()
    against: Sequence[str] = ()
    rebuild: bool = False
    forgetting: Forgetting | None = None
    thorough: bool = False  # Check every stored file, and delete all unfinished work.

    def apply(self) -> Report:
        try:
            with ExitStack() as held:
                with self.progress.stage("check"):
                    gold = self.checked_gold()
                    # Bad input for a new run leaves no folder behind.
                    inputs = None if self.run.manifest().increments else self.inputs(Manifest())
                    manifest = held.enter_context(self.run.claimed())
                report = self._despite_damage(
                    manifest, None if manifest.increments else inputs, gold
                )
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise ParejasError(
                f"A disk is full: {error}. Free some space and run again: finished work is kept."
            ) from None
        if not report.calibrated:
            self.progress.say(UNCALIBRATED)
        return report

    def checked_gold(self) -> list[Labelled]:
        for name in filter(None, (self.settings.scorer, self.settings.rescore)):
            if not read_calibration(name).members:
                raise InputError(f"Mining needs a scorer with a model, and {name} has none.")
        files = [Path(path).expanduser() for path in self.settings.gold if self._is_mining]
        gold = read_labelled(files, self.settings.gold_scale)
        for labelled in gold:
            require_variety(labelled.gold, f"The gold of {labelled.name}")
        return gold

    @property
    def _is_mining(self) -> bool:
        return not (self.forgetting or self.thorough)

    def inputs(self, manifest: Manifest) -> Inputs:
        stored = map(self.run.shards.table, manifest.files("inputs"))
        known = [row for table in stored for row in table.to_pylist()]
        return checked_inputs(self.corpora, self.against, self.settings, self.progress.say, known)

    def order(self, manifest: Manifest, inputs: Inputs) -> tuple[Order, dict[str, str]]:
        """The increment as it was asked for, and the changes that call for a rebuild."""
        # The other side need not be named again. Naming its files as corpora ends the mode.
        across = bool(self.against or (manifest.recipe.get("against") and not inputs.changed_sides))
        wanted = recipe.recipe_of(self.settings, across)
        changes = recipe.changes(manifest.recipe, wanted)
        if inputs.misread:
            changes["it read some of these files with other fields, or on the other side"] = "read"
        settings = self.settings.model_dump(exclude=set(Workers._fields))
        before = manifest.model_copy(update={"recipe": wanted, "settings": settings})
        return Order(before, self.settings, inputs, across, remote=self.workers.remote), changes

    def require_rebuild(self, order: Order, changes: dict[str, str]) -> None:
        """Refuse changes, unless a rebuild was asked for."""
        if changes and not self.rebuild:
            cure = "Use its own settings, or give --out a new folder, or add --rebuild"
            if not self._is_mining:
                cure = "First run its parejas mine command with --rebuild"
            raise InputError(
                f"{self.run} needs a rebuild: {'; '.join(changes)}. {cure}. "
                + rebuild_cost(order, changes)
            )

    def _despite_damage(
        self, manifest: Manifest, inputs: Inputs | None, gold: list[Labelled]
    ) -> Report:
        suspects = (
            manifest.files() if self.thorough else changed_since_commit(self.run.state, manifest)
        )
        for left in reversed(range(REPAIRS)):
            restored, lost = repair(self.run.shards, manifest, suspects)
            if restored:
                self.progress.say(f"Restored {restored:,} damaged files from their spares.")
            try:
                return self._increment(manifest, inputs or self.inputs(manifest), gold, lost)
            except Damaged as damage:
                if not left:
                    raise
                self.progress.say(f"{damage.name} is damaged. Checking every file.")
                manifest = self.run.manifest()
                stored = (name for name in self.run.state.listing() if name.startswith("shards/"))
                suspects = [*{*manifest.files(), *stored}]
        raise AssertionError

    def _increment(
        self, manifest: Manifest, inputs: Inputs, gold: list[Labelled], lost: set[str]
    ) -> Report:
        order, changes = self.order(manifest, inputs)
        if self.thorough and lost.isdisjoint(manifest.files()):
            return self._unchanged(manifest)
        self.require_rebuild(order, changes)
        if self.forgetting:
            forget(order, self.run.shards, self.forgetting, self.run)
        allow_for_losses(order, lost)
        if self._is_mining:
            content = repr([(labelled.pairs, labelled.gold) for labelled in gold])
            order.before.gold = xxh3_128_hexdigest(content.encode()) if gold else ""
        work = order.notes or any(inputs.new()) or order.before.gold != manifest.gold

        scorers = self._scorers() if work or self.rebuild else []
        changes |= recipe.model_changes(manifest.scorers, scorers)
        self.require_rebuild(order, changes)
        if changes:
            self.progress.say(rebuild_cost(order, changes))
            allow_for_changes(order, changes)
        elif not work:
            self.progress.say(f"{self.run} is up to date: there is nothing new.")
            return self._unchanged(manifest)
        if order.before.gold != manifest.gold or order.redo & {"score", "rescore"}:
            order.gold = gold

        self.run.begin(len(manifest.increments))
        flow = "parejas.flows.mining"
        running = services(self.run.shards, scorers, self.workers, self.progress, flow)
        with running as (tasks, cluster):
            job = Job(tasks, order, scorers[-1])
            report = run_flow(job, str(self.run), partial(self._commit, order))
            cluster.tidy(partial(self.run.state.keep_copies, self.run.manifest().files()))
        return report

    def _unchanged(self, manifest: Manifest) -> Report:
        return self._publish(manifest).model_copy(update={"unchanged": True})

    def _scorers(self) -> list[Scorer]:
        with self.progress.stage("load the model"):
            return recipe.scorers_of(self.settings, self.progress.say)

    def _commit(self, order: Order, manifest: Manifest) -> Report:
        spent = manifest.report["seconds"] = dict(self.progress.seconds)
        redone = recipe.flow_stages(order.redo)
        manifest.seconds = {
            name: round(
                spent.get(name, 0) + manifest.seconds.get(name, 0) * (name not in redone), 2
            )
            for name in manifest.seconds | spent
        }
        self.run.commit(manifest)
        return self._publish(manifest)

    def _publish(self, manifest: Manifest) -> Report:
        report = Report.model_validate(manifest.report)
        pages = {"report.json": report.model_dump_json(indent=1), "report.html": render(report)}
        self.run.publish(manifest, pages)
        if self.thorough or self.run.has_leftovers(manifest):
            freed = self.run.clean(manifest, wait=not self._is_mining)
            if self.thorough:
                renewed = renew_spares(self.run.shards, manifest)
                self.progress.say(f"Freed {freed / 1e6:,.1f} MB, and renewed {renewed} spares.")
        return report
