/** Turns Traditional characters into Simplified ones, so that each cue is written once. */

/** Pairs, Traditional first, for the characters that the cues use. A cue with a new character needs its pair here. */
const PAIRS = [
  '並并乾干亂乱佈布併并來来係系個个們们備备優优兒儿內内兩两別别刪删剛刚創创動动員员問问單单嗎吗嘗尝圍围圖图',
  '團团執执報报壓压壞坏夠够妳你媽妈實实寫写將将對对導导幫帮幹干幾几廢废彆别後后從从復复態态憑凭應应懶懒懷怀',
  '戲戏戶户掛挂換换擇择據据擺摆敗败數数時时暫暂曆历書书會会條条棄弃構构樣样機机檢检權权歷历歸归氣气決决沒没',
  '洩泄測测湊凑準准滿满瀏浏為为無无煩烦燈灯爛烂爲为狀状現现環环畢毕當当發发確确碼码種种穩稳範范紅红級级結结',
  '絕绝絡络給给經经綠绿維维網网編编總总繫系繼继續续纔才聯联聽听腦脑臥卧與与舊旧萬万著着處处號号衝冲補补裝装',
  '製制複复覽览計计記记訪访設设許许訴诉詢询試试話话該该誌志認认語语誤误說说説说調调請请論论諮咨講讲證证譜谱',
  '譯译議议護护讀读變变讓让費费貼贴賬账載载輸输轉转辦办迴回這这連连進进遊游運运過过遷迁選选遺遗還还錯错鎖锁',
  '鑰钥閃闪開开間间闆板關关隊队階阶際际隻只離离須须預预頭头題题類类顯显騙骗驗验髮发麼么點点',
]

let table: Map<string, string> | undefined

/** The text with the cues' characters in their Simplified forms, each in its place. */
export function simplified(text: string): string {
  return text.replace(/[\u4e00-\u9fff]/g, (character) => {
    table ??= new Map(PAIRS.flatMap((row) => row.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)]))
    return table.get(character) ?? character
  })
}
