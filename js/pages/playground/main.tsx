import { joinTokens, splitTokens } from "../../models/corpus_tokens";
import { expose } from "../../shell/boot";
import { start } from "../../shell/start";
import { answersFigure } from "./answers";
import { attentionFigure } from "./attention";
import { candidatesFigure } from "./candidates";
import { job, train } from "./console";
import { isRelayFrame, keepWork, storeForParent } from "./handover";
import { OwnText } from "./own_text";
import { own, reviews } from "./query";
import { upgrade } from "./recipe";
import { ownRuns, reviewRuns } from "./run_group";
import { trainingFigure } from "./training";
import { writingFigure } from "./writing";

if (isRelayFrame) void storeForParent();
else {
  // In this order the figures' questions reach the worker, so the blank is answered first.
  start(
    {
      answers: answersFigure("answers", reviews),
      candidates: candidatesFigure(),
      attention: attentionFigure(),
      writing: writingFigure("writing", reviews, ""),
      training: trainingFigure("training", reviewRuns),
      corpus: OwnText,
      "own-training": trainingFigure("own-training", ownRuns),
      "own-answers": answersFigure("own-answers", own),
      "own-writing": writingFigure("own-writing", own, "own-"),
    },
    { upgrade },
  );
  keepWork();
  expose({ train, job, splitTokens, joinTokens });
}
