import { expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, FAILURE } from '../support/work.ts';

const HOUR = 3_600_000;
const OTHER_RULE = 'Never abbreviate the Welsh month names.';

/** A rollover, and a session beside it whose later work a new session gets unless that rollover is pending. */
function rolledOver() {
  const box = new Sandbox();
  const other = begin(box);
  const source = doWork(begin(box)).stop();
  source.sc('rollover');
  source.reply('Handed off.').stop();
  const finishBoth = (): void => {
    source.exit();
    other.prompt(`Translate the footer. ${OTHER_RULE}`).edit('footer.html').reply('Half of it is done.').stop().exit();
  };
  return { box, source, finishBoth };
}

/** Whose work a session gets that starts `hours` from now and does nothing. */
function handedOver(box: Sandbox, hours = 0) {
  const clock = box.write('../clock.cjs', `const { now } = Date; Date.now = () => now() + ${hours * HOUR};`);
  const agent = new Agent(box);
  agent.env.NODE_OPTIONS = `--require ${JSON.stringify(clock)}`;
  const { briefing } = agent.start();
  agent.exit();
  return { rollover: briefing.includes(FAILURE), laterWork: briefing.includes(OTHER_RULE) };
}

test('a rollover comes before later work for 24 hours, and then lapses', () => {
  const { box, finishBoth } = rolledOver();
  finishBoth();
  expect(handedOver(box, 23)).toEqual({ rollover: true, laterWork: false });
  expect(handedOver(box, 25)).toEqual({ rollover: false, laterWork: true });
});

test('a rollover lapses when its own session carries on editing', () => {
  const { box, source, finishBoth } = rolledOver();
  source.prompt('Never mind, do it here.').edit('src/rounding.ts').reply('The sign is kept now.').stop();
  finishBoth();
  expect(handedOver(box)).toEqual({ rollover: false, laterWork: true });
});

test('a rollover stands when its own session only talks on', () => {
  const { box, source, finishBoth } = rolledOver();
  source.prompt('Thanks.').reply('You are welcome.').stop();
  finishBoth();
  expect(handedOver(box)).toEqual({ rollover: true, laterWork: false });
});
