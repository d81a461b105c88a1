"""Makes the one call, within the cap and on the ledger. An answer that cites nothing is not passed on."""

from dataclasses import dataclass

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.operations.llm.charges import charge_for, most_for
from erstwhile.operations.llm.endpoint import Endpoint
from erstwhile.operations.llm.faults import CallError, Fault
from erstwhile.operations.llm.report import amount
from erstwhile.operations.memory.selection import page_slug
from erstwhile.operations.synthesis.evidence import Exhibits
from erstwhile.operations.synthesis.records import Cost, Synthesis
from erstwhile.operations.synthesis.wording import Answer, answer_in, prompt_for
from erstwhile_extractors.llm.prompt import Prompt
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.model import Revision
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.replies import ANSWERED, Charge, Replies
from erstwhile_graph.times import Instant, datetime_of

_NO_ANSWER = "The notes that were found do not answer this."
_QUOTED = 5  # excerpts, in place of an answer


class _NoAnswerError(ErstwhileError):
    pass


@dataclass
class Asking:
    database: Database
    config: LlmConfig
    now: Instant
    booked_under: Revision | None  # the ledger keeps each call with a note. None if the vault has none to ask about.

    def __post_init__(self) -> None:
        self._charge = Charge()

    def synthesis(self, question: str, evidence: Exhibits) -> Synthesis:
        citations = [exhibit.citation for exhibit in evidence.exhibits]
        warnings = ["Some notes that match may not be sent to the LLM, and were left out."] * evidence.withheld
        try:
            answer = self._ask(prompt_for(question, evidence, datetime_of(self.now).date()), len(citations))
            if citations and answer.text and not answer.cited:
                raise _NoAnswerError("The model cited no note, so its answer was not used.", "Try another model.")
        except _NoAnswerError as error:
            if not citations:
                raise ErstwhileError(
                    f"No note matches, and there is no answer. {error.message}", error.remedy
                ) from None
            warnings.append(error.message)
            quoted = [citation for citation in citations if not citation.outdated][:_QUOTED] or citations[:_QUOTED]
            lines = (f"“{' '.join(c.quote.split())}”{' (outdated)' * c.outdated} [{c.number}]" for c in quoted)
            gaps = ["No model weighed these excerpts. They are only the best matches."]
            answer, is_quoted = Answer("\n".join(lines), {citation.number for citation in quoted}, gaps, False), True
        else:
            is_quoted = False
        if not (answer.text and citations):
            answer = Answer(_NO_ANSWER, set(), answer.gaps or ["No note that was found bears on it."], False)
        warnings += [
            "The model cited an excerpt that does not exist; that mark was removed."
        ] * answer.cites_nothing_shown
        cited = [each for each in citations if each.number in answer.cited or each.number in evidence.in_dispute]
        charge = self._charge
        return Synthesis(
            answer=answer.text,
            sources=list(dict.fromkeys(page_slug(citation.path) for citation in cited)),
            citations=cited,
            gaps=answer.gaps,
            disputes=evidence.disputes,
            cost=Cost(
                model=self.config.model,
                input_tokens=charge.input_tokens,
                output_tokens=charge.output_tokens,
                usd_estimate=charge.cost if self.config.has_prices else None,
            ),
            synthesis_status="extractive_fallback" if is_quoted else "ok",
            pages_gathered=len({citation.path for citation in citations}),
            warnings=warnings,
        )

    def _ask(self, prompt: Prompt, excerpts: int) -> Answer:
        if self.booked_under is None:
            raise _NoAnswerError("The vault has no notes to ask about.", "Write some, and index them.")
        with Endpoint(self.config) as endpoint:
            call, outcome = self._open(prompt, self.booked_under), Fault.BROKEN_OFF.name.lower()
            try:
                completion = endpoint.complete(prompt)
                self._charge = charge_for(prompt, completion, self.config)
                if completion.ending != "whole":
                    raise CallError(Fault.REFUSED if completion.ending == "refused" else Fault.CUT_OFF)
                answer, outcome = answer_in(completion.text, excerpts), ANSWERED
            except CallError as error:
                outcome, self._charge = error.fault.name.lower(), Charge() if error.fault.is_free else self._charge
                remedy = "Check the LLM's settings or try again. `search` and `recall` need no LLM."
                raise _NoAnswerError(error.fault.message(self.config.host), remedy) from None
            finally:
                with self.database.writing() as db:
                    Replies(db).close_call(call, outcome, self._charge)
        return answer

    def _open(self, prompt: Prompt, revision: Revision) -> int:
        """Where no reply comes, the server may still have charged for one, so the most is booked first."""
        most, cap = most_for(prompt, self.config), self.config.cap
        with self.database.writing() as db:
            if cap is not None and most.cost and (spent := Replies(db).spent()) + most.cost > cap:
                reason = f"{amount(spent)} of {amount(cap)} is spent, and this call could cost {amount(most.cost)}"
                raise _NoAnswerError(f"The spending cap is reached: {reason}.", "Raise `cap`.")
            self._charge = most
            return Replies(db).open_call(revision, self.config.model, self.now, most)
