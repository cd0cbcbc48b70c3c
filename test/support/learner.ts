import { begin } from './agent.ts';
import { standIn } from './curator.ts';
import { Sandbox } from './sandbox.ts';

export const SAID = 'open it as a draft, please';
export const RULE = 'When asked for a PR, open it as a draft';

/** A sandbox with a scripted model, and short ways to fill and to read it. */
export function learner(box = new Sandbox()) {
  const model = standIn(box);
  // The stand-in reads braces on one line as a slot.
  const answer = (given) =>
    model.answer(typeof given === 'string' ? given : JSON.stringify(given, null, 1).replaceAll('{}', '{\n}'));
  const say = (...prompts) => {
    const agent = begin(box);
    for (const prompt of prompts) agent.prompt(prompt).reply('Done.').stop();
    return agent.exit();
  };
  const learn = async (given = {}) => {
    answer(given);
    const { status, stdout, stderr } = await box.awaited(['learn', '--with', model.shell, '--json']);
    return { status, stderr, ...JSON.parse(stdout) };
  };
  const teach = async (rule = RULE, quote = SAID) => {
    const agent = say(`Push the fix and ${quote}.`);
    await learn({ add: [{ rule, quote }] });
    return agent;
  };
  const learned = () => box.json('rules').filter(({ source }) => source === 'learned');
  const messages = () => model.calls().map(({ request }) => request.split('<messages>')[1]);
  return { box, model, answer, say, learn, teach, learned, messages };
}
