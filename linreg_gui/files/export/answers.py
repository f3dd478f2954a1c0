"""A student's answers to a lesson, for the report. The right answers are never in it."""

from typing import TYPE_CHECKING, Any

from linreg_gui.basics.notation import counted

if TYPE_CHECKING:
    from linreg_gui.experiment.lesson.pages import Lesson


def lesson_entry(lesson: "Lesson") -> dict[str, Any]:
    from linreg_gui.experiment.lesson.pages import Answer

    answers: list[dict[str, Any]] = []
    for number, page in enumerate(lesson.pages, 1):
        if page.question:
            answer = page.answer or Answer()
            answers.append(
                {
                    "page": number,
                    "title": page.title,
                    "kind": page.question.kind,
                    "question": page.question.prompt,
                    "first": answer.first if answer.tries else None,
                    "last": answer.last if answer.tries else None,
                    "tries": answer.tries,
                    "right": answer.right,
                    "right_first_time": answer.right_first_time,
                    "shown": answer.shown,
                    "revealed": answer.revealed,
                }
            )
    counts = {key: sum(each[key] for each in answers) for key in ("right", "right_first_time")}
    return {"title": lesson.title, "questions": len(answers), **counts, "answers": answers}


def lesson_lines(entry: dict[str, Any]) -> list[str]:
    score = f"{entry['right']} of {counted(entry['questions'], 'question')} right"
    lines = [f"Lesson: {entry['title']}", f"{score}, {entry['right_first_time']} at the first try"]
    for each in entry["answers"]:
        tries = each["tries"]
        lines += ["", f"Page {each['page']}: {' '.join(each['question'].split())}"]
        verdict = "Right" if each["right"] else "Wrong"
        lines.append(f"  {verdict} at try {tries:,}: {each['last']}" if tries else "  Not answered")
        lines += [f"  First try: {each['first']}"] * (tries > 1)
        lines += ["  Saw the outcome before answering"] * each["revealed"]
        lines += ["  Asked to see the answer"] * each["shown"]
    return lines
