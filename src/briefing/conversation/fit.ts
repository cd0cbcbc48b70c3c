import { commonLength, excerpt, GAP, leftOutOf } from '../../text/excerpt.ts';
import { inOrderOfKeeping, LONG_MESSAGE } from '../../work/thin.ts';
import type { Measure } from '../input.ts';
import { CLOSING, isPersons, SHORT_ANSWER, type Speech } from './speeches.ts';
import { marked } from './write.ts';

/** The text that is given of each speech. One that is left out has no entry. */
export type Quotes = Map<Speech, string>;

/** The most that each part takes of the room that is left when its turn comes, unless the later parts need less. */
const SHARE = { person: 2 / 3, request: 1 / 6, plan: 1 / 3, newest: 0.7 };
/** Cut to less than this, a message says too little to be worth its room. */
const SHORTEST = { person: 120, reply: 200 };

/** Hands out room to speeches. All sizes are by the host's measure, and include the marks on each line. */
class Page {
  readonly quotes: Quotes = new Map();
  private readonly costs = new Map<Speech, number>();

  constructor(
    public left: number,
    private readonly measure: Measure,
    /** What the first part gave, if this is the second. */
    readonly had?: Quotes,
  ) {}

  /** What a speech takes besides its words: its label, and after a prompt the line on what came of it. */
  overhead({ label, outcome }: Speech): number {
    return this.measure(label + outcome) + 4;
  }

  size(speech: Speech, text = speech.prose): number {
    return this.measure(marked(speech, text));
  }

  cost(speech: Speech, text?: string): number {
    return this.overhead(speech) + this.size(speech, text);
  }

  /** The length to which these can all be cut so that they fit `room`. */
  commonLength(speeches: Speech[], room: number): number {
    const overhead = speeches.reduce((sum, speech) => sum + this.overhead(speech), 0);
    return commonLength(
      speeches.map((speech) => this.size(speech)),
      room - overhead,
    );
  }

  /** The speech cut to a size of about `limit`, of which its end has `end`. */
  cut(speech: Speech, limit: number, end?: number): string {
    const text = speech.prose;
    const size = this.size(speech, text);
    if (size <= limit) return text;
    const scale = text.length / size;
    return excerpt(text, limit * scale, end && end * scale);
  }

  /** Gives `text` in place of less of that speech, if `reserve` is still left afterwards. */
  give(speech: Speech, text: string, reserve = 0): boolean {
    const cost = this.cost(speech, text);
    const extra = cost - (this.costs.get(speech) ?? 0);
    // A message is given again only whole, or if that adds as much as it repeats.
    const addsLittle =
      text !== speech.text && !text.startsWith(GAP) && text.length < 2 * (this.had?.get(speech)?.length ?? 0);
    if (extra > 0 && !addsLittle && this.left - extra < reserve) return false;
    if (extra <= 0 || addsLittle || text === GAP) return true;
    this.quotes.set(speech, text);
    this.costs.set(speech, cost);
    this.left -= extra;
    return true;
  }

  /** Gives a speech that the first part cut: whole, or else the most of what that left out. */
  giveRest(speech: Speech, reserve: number): void {
    const most = this.left - reserve - this.overhead(speech);
    if (this.give(speech, speech.text, reserve) || most < LONG_MESSAGE) return;
    const prose = leftOutOf(speech.text, this.had?.get(speech) ?? '');
    this.give(speech, `${GAP} ${this.cut({ ...speech, prose }, most * 0.95)} ${GAP}`);
  }

  /** Gives the speech whole, or else the most of its two ends that leaves `reserve`. */
  giveMost(speech: Speech, reserve: number): void {
    const most = this.left - reserve - this.overhead(speech) + (this.costs.get(speech) ?? 0);
    // A cut text may have shorter lines, and so more marks, than the whole had.
    if (!this.give(speech, speech.prose, reserve) && most > SHORTEST.person / 3)
      this.give(speech, this.cut(speech, most * 0.95));
  }
}

function inKeepingOrder(said: Speech[]): Speech[] {
  const speeches = new Map(said.map((speech) => [speech.message, speech]));
  return inOrderOfKeeping([...speeches.keys()]).flatMap((message) => speeches.get(message) ?? []);
}

/** All that the person typed. The longest messages lose their middles, and only then do whole messages go. */
function givePersons(page: Page, typed: Speech[], room: number): void {
  const reserve = page.left - room;
  const isAgain = (speech: Speech): boolean => page.had?.has(speech) ?? false;
  const said = typed.filter((speech) => !isAgain(speech));
  const requests = said.filter(({ role }) => role === 'request');
  // Where not even these fit, the latest matters more than the first.
  requests.push(...requests.splice(0, 1));
  const common = page.commonLength(said, room);
  const forRequest = Math.max(common, Math.min(room * SHARE.request + LONG_MESSAGE, room / requests.length));
  for (const request of requests)
    page.giveMost(request, Math.max(reserve, page.left - page.overhead(request) - forRequest));

  const others = said.filter(({ role }) => role === 'typed');
  const length = page.commonLength(others, page.left - reserve);
  // Once some have to go, those that stay are given at a length that can be understood.
  const limit = length < SHORTEST.person ? LONG_MESSAGE : length;
  for (const speech of others)
    if (page.left - reserve > page.overhead(speech)) page.give(speech, page.cut(speech, limit), reserve);
  // A little more of each message that the first part cut would add nothing, so a second part gives the shortest whole.
  for (const speech of typed.filter(isAgain).sort((a, b) => a.text.length - b.text.length))
    page.giveRest(speech, reserve);
}

/** Whole messages from the newest back, until one does not fit. If that one ended a turn, it gets what is left. */
function giveNewest(page: Page, newestFirst: Speech[], reserve: number): void {
  const stop = newestFirst.find((speech) => !page.give(speech, speech.prose, reserve));
  if (stop?.role === 'reply' && (stop === newestFirst[0] || page.left - reserve > CLOSING + SHORTEST.reply))
    page.giveMost(stop, reserve);
}

/** The start of each older reply and report, from the newest back. A reply that was answered keeps its end as well. */
function giveStarts(page: Page, newestFirst: Speech[]): void {
  const endOf = (speech: Speech): number => (speech.answer ? Math.min(CLOSING, page.size(speech)) : 0);
  const ends = newestFirst.reduce((sum, speech) => sum + endOf(speech), 0);
  const length = Math.max(SHORTEST.reply, page.commonLength(newestFirst, page.left - ends));
  // An answer such as "2" means nothing without its question, so those replies come first.
  const isAsked = ({ answer }: Speech): boolean => answer !== undefined && answer.text.length <= SHORT_ANSWER;
  for (const speech of [...newestFirst.filter(isAsked), ...newestFirst.filter((each) => !isAsked(each))])
    if (page.left > page.overhead(speech)) page.give(speech, page.cut(speech, length + endOf(speech), endOf(speech)));
}

/**
 * Room goes to the person's words, then to a plan in progress, to the newest replies whole, and to the starts of older
 * ones. A second part leaves out what the first `had` whole.
 */
export function fit(all: Speech[], room: number, measure: Measure, had?: Quotes): Quotes {
  const page = new Page(room, measure, had);
  const speeches = all.filter((speech) => had?.get(speech) !== speech.text);
  if (speeches.reduce((sum, speech) => sum + page.cost(speech, speech.text), 0) <= room)
    return new Map(speeches.map((speech) => [speech, speech.text]));
  const costOf = (some: Speech[]): number => some.reduce((sum, speech) => sum + page.cost(speech), 0);
  const said = inKeepingOrder(speeches.filter(isPersons));
  const agents = speeches.filter((speech) => !isPersons(speech)).reverse();
  givePersons(page, said, Math.max(room * SHARE.person, room - costOf(agents), Math.min(room, LONG_MESSAGE)));
  const plan = agents.find(({ role }) => role === 'plan');
  if (plan) page.giveMost(plan, page.left * (1 - SHARE.plan));

  // The replies of a turn whose request is left out would seem to answer another.
  const isGiven = (speech: Speech): boolean => page.quotes.has(speech) || (had?.has(speech) ?? false);
  const dropped = speeches.filter((speech) => speech.message.via === 'prompt' && !isGiven(speech));
  const orphans = new Set(dropped.map(({ message }) => `${message.from} ${message.turn}`));
  const rest = agents.filter(({ message }) => !orphans.has(`${message.from} ${message.turn}`));
  const spoken = rest.filter(({ role }) => role === 'reply' || role === 'remark');
  const older = (): Speech[] => rest.filter((speech) => speech.role !== 'remark' && !page.quotes.has(speech));
  const forStarts = costOf(older().filter((speech) => speech !== spoken[0]));
  giveNewest(page, spoken, Math.min(page.left * (1 - SHARE.newest), forStarts));
  giveStarts(page, older());
  giveNewest(page, spoken, 0);
  for (const speech of [...said, ...agents.filter((each) => page.quotes.has(each))]) page.give(speech, speech.text);
  return page.quotes;
}
