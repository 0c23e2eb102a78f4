/** How many lessons fit at the start of a session. */

/** The most tokens of lessons that open a session. */
const START_TOKENS = 400
/** The most for one lesson, by `tokenCeiling`. */
export const LESSON_TOKENS = 300

const PIECE = /[A-Z]?[a-z]+|\S|\s{2,}/gu
const WORDLIKE = /^(?=.*[aeiouy])(?!.*(?:[^aeiou]{4}|[aeiou]{3}))[a-z]{1,14}$/i

/** The characters of GB 2312's first level that DeepSeek's tokenizer has no single token for. */
const SPLIT = [
  '仟佯佰侥侩傈僳刽剐厩叁唁埂堑墒孪岿恫恿扦抡拄挎挞捌捎掇掣掳掸揩搔搪搽摈撂撅撵擞攫',
  '斡柞桅梆椽榷橇檄毖氖氦沏沤泅泞涪涸淖滁滓滦潞潦烩狈獭珐瓤甭畦疥痪瘁瘴瘸皑盅矽砒砧',
  '硷碉碴稗笆箩篓篙纫绦缄耪肄腆膘臃舀舶舷苫苹菏蓑蓖蓟蔫藐虱蚜蚤蛆蛔蛹螟袒誊讣讫诌谆',
  '谗谩谰豢豺貉赊踌蹋蹿躇郧郴酗酞钎钒钡铆铡铱锑锗锨锹镊镐镣镭阂阉靛颧饯馁驮骡鬃鳃鸵',
  '黍龋',
].join('')

let everyday: Set<string> | undefined

/** Whether a character is a token of its own: one of everyday Chinese, which is GB 2312's first level, or its marks. */
function isEveryday(character: string): boolean {
  if (!everyday) {
    const codes = Array.from({ length: 3755 }, (_, n) => [0xb0 + Math.floor(n / 94), 0xa1 + (n % 94)])
    everyday = new Set(`${new TextDecoder('gbk').decode(Uint8Array.from(codes.flat()))}，。、：；（）“”`)
    for (const rare of SPLIT) everyday.delete(rare)
  }
  return everyday.has(character)
}

/** A count of tokens that errs high, also for code, hashes, emoji and rare characters, where an average would be far too low. */
export function tokenCeiling(text: string): number {
  let total = 0
  for (const piece of text.match(PIECE) ?? []) {
    if (WORDLIKE.test(piece)) total += Math.ceil(piece.length / 4)
    else if (piece > '\x7f' && isEveryday(piece)) total += 1
    else total += Buffer.byteLength(piece)
  }
  // Only a word or a sign is sure to take in the space before it.
  return total + (text.match(/ [\d\P{ASCII}]/gu)?.length ?? 0)
}

/** The items that fit at the start, in the order given. One that is too long leaves its room to the next. */
export function fitting<Item>(items: readonly Item[], textOf: (item: Item) => string, most: number): Item[] {
  const chosen: Item[] = []
  let room = START_TOKENS
  for (const item of items) {
    if (chosen.length === most) break
    const cost = tokenCeiling(textOf(item)) + 1
    if (cost > room) continue
    room -= cost
    chosen.push(item)
  }
  return chosen
}
