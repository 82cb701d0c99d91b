/** Ties the lessons' questions, which work as plain HTML, to the link. */
import { batch, effect } from "@preact/signals";
import { shell } from "./labels";
import { choicesOf, isRevealed, nameOf, picks, questions, revealAll, revealed } from "./view";

export function setRevealed(name: string, open: boolean): void {
  if (isRevealed(name) === open) return;
  const names = questions.map(nameOf).filter((other) => (other === name ? open : isRevealed(other)));
  batch(() => {
    revealAll.value = false;
    revealed.value = names;
  });
}

export function followQuestions(): void {
  for (const question of questions) {
    const name = nameOf(question);
    const details = question.querySelector(":scope > details") as HTMLDetailsElement;
    const verdict = details.querySelector(":scope > .verdict .yours");
    const choices = choicesOf(question);

    details.addEventListener("toggle", () => setRevealed(name, details.open));
    for (const choice of choices) {
      choice.addEventListener("change", () => {
        picks.value = [
          ...picks.value.filter((pick) => !pick.startsWith(`${name}.`)),
          `${name}.${choice.value}`,
        ];
      });
    }

    effect(() => {
      details.open = isRevealed(name);
      for (const choice of choices) {
        choice.checked = picks.value.includes(`${name}.${choice.value}`);
        choice.disabled = details.open; // a pick made with the answer in view is no prediction
        choice.parentElement?.classList.toggle(
          "right",
          details.open && choice.value === question.dataset.answer,
        );
      }
      const picked = choices.find((choice) => choice.checked)?.value;
      if (verdict)
        verdict.textContent = picked ? shell(picked === question.dataset.answer ? "right" : "wrong") : "";
    });
  }
}
