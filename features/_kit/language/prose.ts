/** Separates what a writer says from what they paste: code, quotations, logs, paths and URLs. */

/** Characters read from each end of a long message. What is asked or concluded sits at the ends. */
const END = 8000

const FENCE = /^[ \t]*(?:[-*] |\d+\. )?(`{3,}(?=[^`]*$)|~{3,})/
const FENCE_LINES = /^[ \t]*(?:```[^`\n]*|`{4,9}\w*|~~~.*)$/gm
const INVISIBLE = /[\u200b\u200c\u2060\ufeff]|\u200d|\ufe0f/g
const BULLET = /^(?:(?:[-*+•]|#{1,6}|\d{1,3}[.)])\s+|\d{1,3}、)+/
const PASTED = [
  /^(?:>|\$ \S|PS [A-Z]:|\w+@[\w.-]+:|@@ |diff --git|[+-]{3} \S|--> |\.{3} \d+ more|E {2,}|\d+ +\| )/,
  /^(?:at .{0,300}(?:[:(]\d+\)?|\(Native Method\)|<anonymous>\)?)$|File ".{1,300}", line \d|#\d+ +(?:0x|\/))/,
  /^(?:Traceback \(|Caused by:|Exception in thread|goroutine \d|thread '.{1,80}' panicked|Require stack:)/,
  /^(?:\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d|\[?\d\d:\d\d:\d\d|\d{1,3}(?:\.\d{1,3}){3} -|npm (?:ERR|WARN|error|warn)\b)/,
  /^(?:\[(?:ERROR|WARN\w*|INFO|DEBUG|TRACE|FATAL|error|warn|info)\]|(?:ERROR|WARN|INFO|DEBUG|FATAL|FAIL|FAILED|PASS) )/,
  /^(?:Uncaught )?(?:[\w.$]{0,80}(?:Error|Exception|Warning)|ERROR|error|fatal|panic|warning)(?: ?\[\w+\]| TS\d+)?: /,
  /^[\w./\\-]{1,200}(?:\.\w{1,5}[:(]\d+(?:[:,]\d+)?(?:\)?:| - )|: (?:\[\w+\]|\S+: (?:command )?not found))/,
  /^(?:[{}]|\[[{"]|"[^"]{1,80}" ?:|<\/?[a-z!][^>]{0,200}>$|\/\/ |import \S.{0,200}['";]$|from \S+ import )/,
  /^(?:(?:export |async )*(?:const|let|var) \w+ ?[=:]|(?:export |async )*(?:def|fn|func|function) \w+\()/,
  /^(?![A-Z]\w*:? |(?!public|private|static|return|export|else)[a-z]+ (?:[a-z]+ [a-z]+ |(?:[A-Za-z]+ ){3}\w))[ -~]{0,400}(?:\{|\);|\}[,;]?)$/,
]
/** People often type their question straight after the pasted line. */
const TRAILING_ASK =
  /(?<=[ -~])(?:这|這|怎|帮|幫|请问|請問|为什|為什|什么|什麼|咋|还是|還是|又|报错|報錯).{0,200}$|\b(?:please|can you|how do I) .{0,200}$/i
const INLINE_CODE = /```[^`\n]{1,2000}```|``[^\n]{1,300}?``|`[^`\n]{1,500}`/g
const TOKEN = /[\w~.@/\\-][\w~.@/\\:%#?=&+-]*/g
const ADDRESS =
  /:\/\/|^www\.|^(?:~|\.{0,2})\/\w|^[a-z]:\\|[/\\].*[/\\]|^(?:src|lib|tests?|docs|app|pkg|cmd)\/|\w\.[a-z][a-z\d]{0,5}(?::\d+){0,2}$/i
const NOT_ADDRESS = /^(?:e\.g|i\.e|(?:Node|Next|Vue|Nuxt|Three|Nest)\.js|[a-z]+\.(?:I|[A-Z][a-z]+))$/
const QUOTED = /"[^"\n]{1,400}"|(?<![a-z\d])'[^'\n]{1,200}'(?![a-z])/gi
const HAN = /[\u3400-\u9fff]/g
const LATIN_WORD = /(?<![\w-])[A-Za-z][a-z]*(?:'[a-z]+)?(?![\w(])|\b[A-Z]{2,}\b/g
const ENGLISH_GRAMMAR =
  /\b(?:the|an?|to|is|are|was|it|this|that|of|in|on|for|with|and|does|do|what|why|how|please|you|I|me|my|should|into)\b/gi
const CHINESE_GRAMMAR = /[的了吗嗎呢吧把请請帮幫这這怎么麼是给給个個不]|一下|修[复復]|解[释釋]|报错|報錯/g
const CHINESE_OPENING = /^[\u3400-\u9fff]/g
const ENGLISH_OPENING = /^(?:what|why|how|please|can you|translate|rename|change|replace|I|the)\b/gi

/** The lines of a message that are outside code fences, trimmed, from its two ends if it is huge. */
export function linesOf(text: string): string[] {
  if (text.length <= 2 * END) return unfenced(text)
  // Half a log line would pass for prose, so a cut line is dropped; if it is too long for that, it is marked as cut.
  const head = `${text.slice(0, END)}…`.replace(/\n.{0,500}$/, '')
  const tail = `…${text.slice(-END)}`.replace(/^.{0,500}\r?\n/, '')
  // An odd count means that the cut fell inside a fence.
  const opening = (tail.match(FENCE_LINES)?.length ?? 0) % 2 ? '```\n' : ''
  return [...unfenced(head), ...unfenced(opening + tail)]
}

function unfenced(text: string): string[] {
  const lines: string[] = []
  let open = ''
  for (const line of text.replace(INVISIBLE, '').split(/\r\n|[\r\n]/)) {
    const fence = FENCE.exec(line)?.[1]
    if (open) open = fence?.startsWith(open) ? '' : open
    else if (fence) open = fence
    else lines.push(line.trim())
  }
  return lines
}

/** The writer's own lines, with plain quotes and width and no list or emphasis marks; inline code is still there. */
export function ownLinesOf(text: string): string[] {
  return linesOf(text).flatMap((written) => {
    const line = written
      .normalize('NFKC')
      .replace(/[‘’ʼ]/g, "'")
      .replace(/[“”「」『』]/g, '"')
      .replace(/\s+/g, ' ')
      .replace(/\*\*|(?<!\w)__|__(?!\w)/g, '')
      .replace(BULLET, '')
    if (!PASTED.some((pattern) => pattern.test(line))) return line || []
    return (line[0] !== '>' && TRAILING_ASK.exec(line)?.[0]) || []
  })
}

/** Replaces each piece of inline code, path, file name and URL with what `standIn` gives for it. */
export function maskCode(text: string, standIn: (code: string) => string): string {
  return text.replace(INLINE_CODE, standIn).replace(TOKEN, (token) => {
    let end = token.length
    while (end > 0 && '.:?'.includes(token.charAt(end - 1))) end--
    const name = token.slice(0, Math.min(end, 200))
    return ADDRESS.test(name) && !NOT_ADDRESS.test(name) ? standIn(name) + token.slice(end) : token
  })
}

/** Replaces each quoted string with `standIn`, unless the whole text is in quotes. */
export function maskQuotes(text: string, standIn: string): string {
  return text.replace(QUOTED, (quoted) => (quoted.length === text.length ? quoted.slice(1, -1) : standIn))
}

/** The writer's own words: no code, block quotes, logs, stack traces, paths or URLs, and plain quotes and width. */
export function proseOf(text: string): string {
  return maskCode(ownLinesOf(text).join('\n'), () => ' ')
    .replace(/ {2,}/g, ' ')
    .replace(/^ | $/gm, '')
    .trim()
}

/** The language that the writer speaks in, whatever they paste or quote; undefined when there are no words. */
export function languageOf(text: string): 'en' | 'zh' | undefined {
  const prose = proseOf(text)
  return weigh(maskQuotes(prose, ' ')) ?? weigh(prose)
}

/** The language of this process's locale, for when nobody has written anything. */
export function languageOfLocale(): 'en' | 'zh' {
  return /^zh/i.test(process.env.LC_ALL || process.env.LANG || '') ? 'zh' : 'en'
}

/** Chinese borrows English terms freely, so the opening and the small grammatical words count for more than the rest. */
function weigh(prose: string): 'en' | 'zh' | undefined {
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0
  const chinese = 1.5 * count(HAN) + 4 * count(CHINESE_GRAMMAR) + 6 * count(CHINESE_OPENING)
  const english = count(LATIN_WORD) + 3 * count(ENGLISH_GRAMMAR) + 8 * count(ENGLISH_OPENING)
  if (chinese + english === 0) return undefined
  return chinese >= english ? 'zh' : 'en'
}
