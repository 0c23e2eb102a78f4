/** The small words that say whether a cue is stated, in the plain form that cues.ts describes. */
import { anyOf, type Cues, gap } from './cues.ts'

/** In a pattern: the ways of not being able to. */
export const CANNOT = anyOf`cannot|could not|unable to|not (been )?able to|no way to`
export const CANNOT_ZH = anyOf`无法|没法|不能|未能|没能|没办法|没条件`

/** Before a cue in its clause: it depends on something that may not happen. */
export const CONDITIONAL = {
  en: anyOf`if|unless|whether|in case|when|whenever|once|so that`,
  zh: anyOf`如果|假如|若|一旦|要是|万一|如需|如有`,
} satisfies Cues

/** Before a cue in its clause: it is supposed, planned or asked for. */
export const SUPPOSED: Cues = {
  en: anyOf`
    ${CONDITIONAL.en}|until|should|would|will|may|might|hope\w*|expect\w*|assum\w+|want|need to
    make sure|ensure|let me|please|to (make|get|see|check|confirm|verify|have)(?! and)`,
  zh: anyOf`
    ${CONDITIONAL.zh}|是否|能否|应该|应当|应能|预计|预期|理论上|可能|希望
    确保|直到|才能|需要|请|等|要让|以便|为了|将会|就能`,
}

/** Before a cue in its clause: it is denied. */
export const DENIED: Cues = {
  en: anyOf`not|cannot|never|none|nothing|neither|unable|no|only \d+|partially|partly|almost|nearly|half`,
  zh: anyOf`([未没不]|无法)${gap(6)}$|并非|(?<!全)部分$`,
}

/** In the clause of a cue: it was so earlier. */
export const FORMERLY: Cues = {
  en: anyOf`previously(?! failing| broken| red)|initially|originally|earlier|at first|used to`,
  zh: anyOf`之前(?!失败的)|原本|原先|起初|一开始`,
}
