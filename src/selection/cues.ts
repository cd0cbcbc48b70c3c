import type { Pattern } from '../text/pattern.ts';
import { largePattern } from '../text/pattern.ts';

// Wording that hints at what a sentence is doing, in several languages. A cue only sets a feature, and so changes a rank:
// a sentence in any other language is still ranked by its speaker, its place and how rare its words are.

// Each sentence meets a dozen cues in a row.
let last = { text: '', lower: '', isLatin: true };

/** Patterns for lower-case text. Compiling them is most of what ranking costs, so few texts meet the second. */
function cue(spaced: string, unspaced = '(?!)'): Pattern {
  const alternatives = (list: string): string => list.replace(/\n */g, '|').toLowerCase();
  const latin = largePattern(`\\b(?:${alternatives(spaced)})\\b`);
  const other = largePattern(alternatives(unspaced));
  return {
    test(text) {
      if (text !== last.text)
        last = { text, lower: text.toLowerCase(), isLatin: !/[\u0400-\u04ff\u2700-\udfff]/.test(text) };
      return latin.test(last.lower) || (!last.isLatin && other.test(last.lower));
    },
  };
}

/** Obligation, prohibition and lasting scope. */
export const BINDS = cue(
  `must|mustn't|ha(?:s|ve) to|got to|gotta|shouldn't|should (?:not|never|always|only|stay|be)|required?|requires
  (?<!(?:I|I've|I'd|you) )(?:never|always|don't|do not|can't|cannot|won't|stop)|avoid|no (?:new|more|longer)|not allowed
  stays?|stick|remains?|hands off|off.limits|untouched|frozen|as.is|prefer|I'd rather|insists?|expects?
  from now on|going forward|whenever|at most|policy|convention|rule
  forbidden|prohibited|banned|(?:ask|tell|check with|warn) me (?:before|first)|by the way|btw|(?:bear|keep) in mind|remember
  muss|müssen|darf|niemals|immer|doit|jamais|toujours|debe|nunca|siempre|sempre`,
  `不要|不能|不许|不准|不得|别(?![的人])|必须|务必|禁止|一律|只能|只用|统一|保持|以后|今后|都要|都得|要求
  ないで|ないよう|必ず|禁止|べき|なければ|だけ|のみ|まま|統一|今後|厳禁|ダメ|ことに|하지 마|반드시|нельзя|всегда|никогда|должн`,
);

/** Words that limit or demand, but are as common in small talk. */
export const LIMITS = cue(`only|needs? to|keep|leave|wants?|every|any(?:thing|where)|everything|nothing|at least`);

/** One thing taken over another. */
export const CHOOSES = cue(
  `instead|rather than|go(?:ing)? with|went with|decid\\w+|decision|settled|agreed|chose|picked|opted|switch(?:ed|ing)? to
  let's (?:use|go|do|keep|make)|we(?:'ll|'re| will| are)? us(?:e|ing)|I(?:'ll|'m| will)? us(?:e|ing)|change of plan|scrap that
  actually|statt|plutôt|en vez de`,
  `决定|改用|改成|采用|选择|选了|而不是|就用|定了|にする|にします|にしま|採用|代わり|ではなく|決め|決まり|대신|вместо`,
);

export const EXPLAINS = cue(
  `because|since|so that|(?<=[,;] )so|hence|which is why|otherwise|that way|which means|the (?:issue|problem|cause|reason|fix) (?:is|was)|weil|parce que|porque`,
  `因为|所以|否则|不然|原因|ので|ため|から、|때문|потому`,
);

/** Something was tried or believed, and it failed. */
export const FAILED = cue(
  `tried|attempt\\w*|revert\\w*|roll(?:ed)? \\w* ?back|backed \\w* ?out|undid|abandon\\w*|gave up|dropped|dead end|turn(?:s|ed) out
  (?:t(?:ook|aken)|put|ripped|pulled|is|it's|are) (?:\\w+ ){0,2}back|uninstalled|scrapped|discarded|ruled out|experiment\\w*|hop(?:ed|es|ing)
  (?:did|does|do|wo|would|ca|could)(?:n't| not|not) (?:\\w+ )?(?:work|help|support|change|fix|access|scale)|no (?:difference|effect|gain|good)
  (?:can|could)(?:'t|n't|not) use|(?<!(?:nothing|anything)(?: else| is)? )broken?|mistake|wrong|worse|slower`,
  `试了|试过|不行|没用|没有效果|回退|撤回|撤掉|放弃|失败|試し|戻し|効果|断念|やめ|だめ|駄目`,
);

/** One clause set against another. */
export const CONTRASTS = cue(`(?<=, )but|however|whereas|aber|mais|pero`, `但是|不过|けど|ですが`);

/** The agent telling what it did or chose, and not how things are. */
export const OWNS = cue(`I|I'm|I've|my|we|we're`, `我`);

/** The agent naming its own next step. */
export const INTENDS = cue(`I'll|I will|I'm (?:about|going) to|I'm headed|my (?:next|plan)`, `我会|接下来|予定`);

/** A cause or a fault, which means little without what came of it. */
export const DIAGNOSES = cue(
  `the (?:real |root |actual )?(?:issue|problem|cause|bug|error|failure) (?:is|was)|root cause|found (?:it|the)|(?<!(?:but|and) (?:it|that) )fail(?:s|ed|ing)`,
  `问题在|原因`,
);

/** Something is not as it should be, or is only supposed. */
export const AMISS = cue(`isn't|aren't|not being|still|failures?|seems?|might|probably|I think`, `似乎|可能|ようです`);

/** The person opening with a disagreement. */
export const OBJECTS = cue(
  `^(?:(?:hmm+|wait|well|ok|okay)[,. ]+)?(?:no|nope|but|wait|I mean|are you sure|that(?:'s| is) (?:not|wrong))`,
  `^(?:不对|不是|但是|いや|違|でも)`,
);

/** The agent taking back what it said. */
export const CONCEDES = cue(
  `I was wrong|my mistake|I mis\\w+|you(?:'re| are) (?:absolutely )?right|correction|^(?:good|fair) point`,
  `我错了|間違`,
);

/** Doubt, anecdote and small talk. */
export const CHATS = cue(
  `maybe|might|perhaps|wonder\\w*|curious|not sure|no idea|I (?:guess|don't (?:know|remember))
  lol|haha|sorry|thanks|thank you`,
  `也许|可能|好像|不知道|哈哈|谢谢|刚才|かも|っけ|ありがとう|すみません|さっき`,
);

/** A request to look or to ship, which is over once it is answered. */
export const ERRAND = cue(
  `^(?:(?:ok|okay|so|and|also|now|then|please|just|anyway),? )*(?:(?:can|could|would) you (?:please |just )?)?(?:show|tell|explain|walk|look|have a look|take a look|check|run|rerun|print|list|give|open|read|summari[sz]e|remind|go through|paste|count|find|grep|commit|push)`,
  `看一下|看看|告诉我|解释一下|見せて|教えて|見てみて`,
);

export const ONCE = cue(
  `just this once|this one time|this time only|just for now|one.off`,
  `这一次|仅此一次|今回だけ|今回は`,
);

/** A plain order to do something, with no word that would make it a rule. */
export const ORDERS = cue(
  `^(?!.*\\b(?:only|never|not|don't|always|before|unless|when|whenever|if|without|is|are|needs?|every|each|instead|rather|nowhere|from now|they|because|since)\\b)(?:(?:ok|okay|yes|please|just|then|now),? )*(?:commit|push|force.push|run|use|skip|bypass|reset|drop|do|go ahead|rm|git)(?= )`,
);

/** Commands that do damage if an old order is taken for a standing one. */
export const HAZARD = largePattern(
  /--no-verify|--force\b|\bforce.push|push -f|reset --hard|rm -rf|clean -f|checkout -- |drop (?:the )?(?:table|database)|\b(?:skip|bypass)\w* (?:the )?(?:[\w-]+ )?(?:hooks?|checks?|tests?)|\b(?:HUSKY|LEFTHOOK)=0/i,
);

/** The agent saying what it is about to do. */
export const ANNOUNCES = cue(
  `^(?:(?:ok|okay|good|great|perfect|right|now|next|first|then|finally|also|so|and|actually|wait)[,.!—\\s]+)*(?:let me|let's|I'll|I will|I'm going to|I need to|I should|time to)
  ^(?:now|next|first|finally|step \\d|starting|continuing|running|checking|looking at|reading|here's|here is|still \\w+ing)
  ^(?:also )?(?:add|update|fix|remove|run|create|check|read) the|^expected(?= —)
  I (?:now )?(?:have|understand) (?:a \\w+ |the \\w+ )?(?:understanding|picture|everything)`,
  `^(?:现在|接下来|让我|下面|次に|まず)|(?:确认|検証|確認|作成|実行|更新)します。?$`,
);

/** Work that a reply names as still to do. */
export const LEFT_OPEN = cue(`next|still|remain\\w*|left to|not yet|todo`, `下一步|还没|次に|次は|残り`);

/** The agent saying that it will look at something, or has, which tells a successor nothing. */
export const LOOKS = cue(
  `(?:let me|I'll|I need to) (?:\\w+ )?(?:check|look|read|see|find|search|verify|examine|run|(?:re)?try|test|debug|take a|understand|explore|investigate|trace|open|start by)
  I (?:also )?(?:read|looked|checked|went through|skimmed|ran|compared|opened|searched)|as expected|looks? (?:fine|good|right)
  no changes?|nothing (?:to|there|else)|harmless`,
  `看了|没有问题|問題ありません`,
);

/** A list of ways to choose from. */
export const OFFERS = cue(
  `options?|approach(?:es)?|alternatives?|(?:two|three|few|several) ways|choices|could either|(?:you|we) (?:could|can either)|would you like|want me to`,
  `方案|选项|選択肢`,
);

/** Names, paths, flags and measured amounts. */
export const SPECIFIC = largePattern(
  /`[^`]+`|\w[/_]\w|\b[a-z]+[A-Z]\w|\w\.[a-z]{1,4}\b|\b[A-Z]{2,}\b|\s--\w|\d ?(?:[kKMG]i?B|ms|%|px)|\b\d+ [A-Za-z]{2}/,
);
