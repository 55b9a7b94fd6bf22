"""Why a network failed or overfits, with the remedies that were found to help."""

from mlviz.models.frames import Frames
from mlviz.models.network import Network
from mlviz.models.network_faults import FEW_ROWS, Evidence
from mlviz.models.network_remedies import CAUSES, Remedies, learned_noise, overfits_from
from mlviz.models.trials import lowers_loss
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.words import say, sentences
from mlviz.words.numbers import num, percent


def diagnose(model: Network, frames: Frames) -> Notice | None:
    """Explain the gravest finding of a whole run, if it has any."""
    fit = frames.fit
    remedies = Remedies(model, fit)
    if "twin-units" in fit.findings and model.init != "random" and fit.stop != "diverged":
        return Notice(explain("twin-units", fit.evidence), [fix_for({"init": "random"})])
    if remedies.evidence.failed or remedies.evidence.cost_rose:
        return _failure(remedies)
    if frames.has_validation and learned_noise(frames, remedies.evidence):
        text = say(
            "On the validation set it is no better than the baseline, which predicts the same for "
            "every example. The features may say little about y."
        )
        return Notice(text, alert=False)
    if frames.has_validation and (step := overfits_from(frames)):
        return _overfitting(model, frames, step)
    if "dead-units" in fit.findings:
        return Notice(explain("dead-units", fit.evidence), alert=False)
    if "unfinished" in fit.findings and (further := remedies.more_steps()):
        return Notice(explain("unfinished", fit.evidence), [fix_for(further)], alert=False)
    return None


def _failure(remedies: Remedies) -> Notice:
    """Name a cause only if its remedy lowers the loss."""
    fit = remedies.fit
    evidence = remedies.evidence
    cures = remedies.cures()
    parts = [] if evidence.cost_rose else [_symptom(evidence)]
    fixes = [fix_for(changes) for changes in cures.values()]
    if len(cures) > 1:
        parts.append(say("It has more than one possible cause."))
    parts += [explain(cause, fit.evidence) for cause in cures]
    if cures and evidence.needs_scaling:
        parts.append(say("The raw units are far from 1, which feature scaling would cure."))

    if not cures and not (evidence.worse_than_neighbours or evidence.cost_rose):
        parts.append(
            say("Nearest neighbours do little better, so the features may say little about y.")
        )
    elif not cures:
        if fit.findings.isdisjoint(CAUSES):
            parts.append(say("No cause stands out: it may be stuck in a poor local minimum."))
        else:
            parts.append(say("No single change that was tried helps, so several may be needed."))
        if usual := remedies.usual_settings():
            fixes.append(Fix(say("Use settings that usually work"), usual))
    if "dead-units" in fit.findings:
        parts.append(explain("dead-units", fit.evidence))
    return Notice(sentences(*parts), fixes, alert=evidence.worse_than_neighbours or bool(fixes))


def _symptom(evidence: Evidence) -> str:
    """Compare the training error with that of nearest neighbours, or with the baseline."""
    train = evidence.learned.train
    if not evidence.worse_than_neighbours or train.m < FEW_ROWS:
        if train.classes:
            return say("It does little better than always predicting the commonest class.")
        return say("It does little better than always predicting the mean.")
    written = percent if train.classes else lambda error: num(error, 3)
    return say(
        "Its training error is {ours}, where nearest neighbours have {theirs}.",
        ours=written(evidence.error),
        theirs=written(evidence.neighbours_error),
    )


def _overfitting(model: Network, frames: Frames, step: int) -> Notice:
    text = say(
        "Overfitting: since step {step:,} the training loss has fallen, "
        "but the validation loss has risen.",
        step=step,
    )
    fixes = [Fix(say("Stop early, at step {step:,}", step=step), {"steps": step})]
    stronger = {"lam": min(max(0.3, 3 * model.lam), 1e9)}
    if lowers_loss(frames.fit, stronger, frames.data.heldout):
        fixes.insert(0, fix_for(stronger))
    return Notice(text, fixes, alert=False)
