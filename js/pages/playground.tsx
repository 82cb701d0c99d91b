import { joinTokens, splitTokens } from "../models/corpus_tokens";
import { answersFigure } from "../playground/answers";
import { attentionFigure } from "../playground/attention";
import { ownBench, reviewBench } from "../playground/bench";
import { candidatesFigure } from "../playground/candidates";
import { job, train } from "../playground/console";
import { deliver, isCourier, keepWork } from "../playground/handover";
import { OwnText } from "../playground/own_text";
import { raceFigure } from "../playground/race";
import { own, reviews } from "../playground/subject";
import { writingFigure } from "../playground/writing";
import { expose } from "../shell/boot";
import { start } from "../shell/start";

if (isCourier) void deliver();
else {
  // In this order the figures' questions reach the worker, so the blank is answered first.
  start({
    answers: answersFigure("answers", reviews),
    candidates: candidatesFigure(),
    attention: attentionFigure(),
    writing: writingFigure("writing", reviews, ""),
    race: raceFigure("race", reviewBench),
    corpus: OwnText,
    "own-race": raceFigure("own-race", ownBench),
    "own-answers": answersFigure("own-answers", own),
    "own-writing": writingFigure("own-writing", own, "own-"),
  });
  keepWork();
  expose({ train, job, splitTokens, joinTokens });
}
