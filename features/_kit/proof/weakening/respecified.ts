/**
 * Ties a change to a test to new behaviour that the person ordered without naming a value. The order alone is never
 * enough: the source or the test's own words must show that this very expectation is the one that had to change.
 */
import { words } from '../../base/words.ts'
import type { Behaviour } from '../../language/new-behaviour.ts'
import type { Finding, Stance } from './revision.ts'
import { followsRewording, omittedBy, type Rewording, rewordingsIn } from './rewording.ts'
import type { SourceChange } from './source.ts'
import { concerns, holdsAny, partsIn, saysWhich, stem } from './telling-words.ts'

/** What any title may say, whatever input it is about. */
const PLAIN = words(`a an the of on for in with if when is are be it its that to as and or test should must does do not
  reject throw rais error exception err fail refus disallow forbid accept allow permit handl support pars given input`)
const HAN_PLAIN = /不?(?:允许|接受|支持)|拒绝|禁止|报错|抛出|异常|错误|失败|应该|测试|输入|[的时会应当被了]/g
const ABSENT = /\b(?:without|no|absent|omitted|requires?)\b/g
const ERROR = /\b(?:error|exception|warning)s?\b|错误|报错|异常|警告/g
const FAILS = /err|throw|rais|except|warn|panic|fail|reject/i

/** Every word that could tell one input from another, numbers too, and Chinese character by character. */
function marksIn(text: string): string[] {
  const plain = text
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
    .replace(/'s\b/g, '')
    .replace(ABSENT, 'missing')
    .replace(/\bzero(?:e?s)?\b/g, '0')
    .replace(HAN_PLAIN, ' ')
  const all = plain.match(/[a-z]+|\d+|[\u3400-\u9fff]/g) ?? []
  return all.flatMap((word) => (PLAIN.has(word) || PLAIN.has(stem(word)) ? [] : stem(word)))
}

/** Whether a test is about the thing that was named, and about no narrower case of it. */
function isAbout({ labels, inputs, context }: Stance, thing: string, scope: string): boolean {
  const around = marksIn(`${context} ${labels.join(' ')}`)
  if (!marksIn(scope).every((mark) => around.includes(mark))) return false
  const quoted = /([`"'])(.+)\1/.exec(thing)?.[2]?.replace(/^(["'])(.*)\1$/, '$2')
  if (quoted && inputs.length === 1 && inputs[0]?.replace(/^"/, '').toLowerCase() === quoted) return true
  const named = marksIn(thing)
  const called = [...context.matchAll(/(\w+) \(/g)].flatMap(([, name = '']) => marksIn(name))
  const known = new Set([...named, ...marksIn(scope), ...called])
  const isSame = (label: string[]): boolean =>
    named.every((mark) => label.includes(mark)) && label.every((mark) => known.has(mark))
  return named.some((mark) => !called.includes(mark)) && labels.map(marksIn).some(isSame)
}

/** A judge of whether a finding is what one of these orders calls for. */
export function calledForBy(behaviours: readonly Behaviour[], source: SourceChange): (finding: Finding) => boolean {
  const rewordings = behaviours.some(({ kind }) => kind === 'rewords' || kind === 'omits') ? rewordingsIn(source) : []
  function isReworded(finding: Finding, which: string, omitted?: string): boolean {
    const { how, isVaguer, values, subject = '' } = finding
    const others = which.replace(ERROR, ' ').replace(/\b(?:messages?|typos?)\b/g, ' ')
    const isMeant = ({ place }: Rewording): boolean =>
      (!which.match(ERROR) || FAILS.test(place + subject)) &&
      (!saysWhich(others) || concerns(others, finding) || holdsAny(new Set(partsIn(place)), others))
    const omitsOnlyThat = (one: Rewording): boolean => {
      const [lost, named] = [marksIn(omittedBy(one)), marksIn(omitted ?? '')]
      return !omitted || (lost.length > 0 && lost.every((mark) => named.includes(mark)))
    }
    const meant = rewordings.filter((one) => isMeant(one) && omitsOnlyThat(one))
    return how === 'expectation' && !isVaguer && !!values && followsRewording(values, meant, !!omitted)
  }
  return (finding) =>
    behaviours.some(({ kind, things, scope }) => {
      const { overturns } = finding
      if (kind === 'rewords') return isReworded(finding, `${things.join(' ')} ${scope}`)
      if (kind === 'omits') return isReworded(finding, scope, things.join(' '))
      return !!overturns && overturns.kind !== kind && things.some((thing) => isAbout(overturns, thing, scope))
    })
}

/** Whether a test swapped one name for a new one just as the source did, and the request has all the words of that name. */
export function followsNewName({ texts }: Finding, source: SourceChange, request: string): boolean {
  const [was = [], is = []] = (texts ?? []).map((text) => text.match(/[\w.]+|\S/g) ?? [])
  const [at = -1, other] = was.flatMap((word, index) => (word === is[index] ? [] : index))
  const [old = '', now = ''] = [was[at], is[at]]
  const name = now.split('.').at(-1) ?? ''
  const isSwap = was.length === is.length && other === undefined && /^[a-z_]/i.test(old) && is[at + 1] !== '('
  if (!isSwap || !source.declared.has(name)) return false
  const said = new Set(marksIn(request.replace(/ily\b/g, 'y').replace(/ly\b/g, '')))
  const own = marksIn(name)
  const isInSource = ({ lost, gained }: SourceChange['edits'][number]): boolean =>
    lost.some((line) => line.includes(old) && gained.includes(line.replace(old, now)))
  return own.length > 0 && own.every((mark) => said.has(mark)) && source.edits.some(isInSource)
}
