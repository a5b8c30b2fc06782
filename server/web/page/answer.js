// From a view's state to what it shows: the reply's cards, or advice on what is still needed.
import { Problem, send } from "./api.js";
import { element } from "./dom.js";
import { adviceCard, adviceOn } from "./results/advice.js";
import { firstRows } from "./results/first-rows.js";
import { frequencyOffer, offerLine, ticksOffer } from "./results/offers.js";
import { card } from "./results/parts.js";
import { answerable, originOf } from "./state/counts.js";
import { tableOf } from "./state/state.js";
import { withoutUnused } from "./table/paste.js";
import { columnsInUse } from "./table/request.js";

/** @import { ApiRequest, Call } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Advice } from "./results/advice.js" */
/** @import { State } from "./state/state.js" */
/** @import { Context, View } from "./view.js" */

/**
 * @typedef {object} Answer
 * @property {Child[]} content
 * @property {State} state that was answered
 * @property {Advice} [advice]
 * @property {ApiRequest} [request] if it was answered
 * @property {Partial<State>} [standIn] gives the same reply, with no table and nothing left to chance
 * @property {string} [paste] the pasted table, with no more than the reply needs
 */

/**
 * Counts that came from a table keep the warnings that its rows raised.
 * @param {AnyReply} reply
 * @param {State} state
 */
function withOrigin(reply, state) {
  const origin = originOf(state);
  if (!origin) return reply;
  const warnings = [...origin.warnings.map((code) => ({ code, message: "" })), ...reply.warnings];
  return { ...reply, warnings, rowsLeftOut: origin.rowsLeftOut };
}

/**
 * @param {View<any>} view
 * @param {ApiRequest} request
 * @param {Context} context
 * @returns {Promise<Answer>}
 */
async function replyTo(view, request, context) {
  const { state, change } = context;
  const reply = await send(request, context);
  const table = tableOf(state);
  const offers = table ? [frequencyOffer, ticksOffer, ...(view.offers ?? [])].map((offer) => offer(table)) : [];
  const cards = await view.present(withOrigin(reply, state), context);
  const paste =
    typeof table?.body === "string" && table.seen.reply
      ? withoutUnused(table.body, table.seen.reply, columnsInUse(request, reply))
      : undefined;
  const content = [...offers.map((offer) => offerLine(offer, change)), ...cards];
  return { content, state, request, standIn: view.equivalent?.(reply, state), paste };
}

/**
 * @param {View<any>} view
 * @param {unknown} thrown
 * @param {Context} context
 * @returns {Answer}
 */
function explain(view, thrown, context) {
  const { state, asked, change } = context;
  if (!(thrown instanceof Problem)) reportError(thrown);
  const problem =
    thrown instanceof Problem
      ? thrown
      : new Problem({ title: "Unexpected reply", detail: "The page could not show it." });
  const table = tableOf(state);
  const advice = view.advise?.(problem.refusal, context) ?? adviceOn(problem, asked, table);
  const rows = table && firstRows(table, change, problem.refusal);
  return { content: [adviceCard(advice, change), rows && card("How the table was read", rows)], state, advice };
}

/**
 * @param {View<any>} view
 * @param {State} own the view's state
 * @param {Call & Pick<Context, "change">} call
 * @returns {Promise<Answer | undefined>} nothing, if the state has changed meanwhile
 */
export async function answer(view, own, call) {
  const state = answerable(own);
  /** @type {Context} */
  const context = { ...call, state, asked: {} };
  let answered;
  try {
    const request = await view.request(state, call);
    context.asked = request.fields;
    answered = await replyTo(view, request, context);
  } catch (thrown) {
    if (!call.signal.aborted) answered = explain(view, thrown, context);
  }
  if (!answered || call.signal.aborted) return undefined;

  const table = tableOf(own);
  if (table && state !== own) {
    const note = `These are the counts of ${table.name}, which a reload cannot keep. Choose it again to change how it is read.`;
    answered.content.unshift(element("p", { className: "question" }, note));
  }
  return answered;
}
