/** Turns Traditional characters into Simplified ones, so that each cue is written once. */

/** Pairs, Traditional first, for the characters that the cues use. A cue with a new character needs its pair here. */
const PAIRS = [
  '丟丢並并乾干亂乱佈布佔占併并來来係系倉仓個个們们備备傳传債债億亿儘尽優优兒儿內内兩两冪幂別别刪删則则剛刚',
  '創创劃划動动務务勢势匯汇區区協协卻却參参叢丛員员問问啓启啟启單单嗎吗嘗尝國国圍围圖图團团執执報报塊块壓压',
  '壞坏夠够妳你媽妈實实審审寫写寬宽將将專专對对導导峯峰師师幀帧幣币幫帮幹干幾几庫库廢废張张彆别彈弹彙汇後后',
  '從从復复徹彻態态憑凭憶忆應应懶懒懷怀戲戏戶户捨舍掛挂換换損损撐撑擇择擊击擋挡據据擬拟擴扩擺摆敗败數数斂敛',
  '斷断時时暫暂曆历書书會会條条棄弃棧栈業业構构標标樣样機机橫横檔档檢检欄栏權权歷历歸归殺杀氣气決决沒没減减',
  '測测湊凑準准滲渗滾滚滿满漲涨潛潜瀏浏災灾為为無无煩烦熱热燈灯爍烁爛烂爭争爲为爾尔狀状現现環环產产畢毕畫画',
  '異异當当疊叠發发盡尽監监盤盘確确碼码礙碍種种積积穩稳競竞節节範范簡简糾纠紅红級级紹绍組组結结絕绝絡络給给',
  '統统經经綠绿維维網网緒绪線线編编緩缓練练縮缩總总繫系繼继續续纔才羣群義义聯联聲声聽听脅胁腦脑腳脚臥卧臺台',
  '與与舊旧萬万著着蓋盖薦荐藍蓝處处虛虚號号術术衝冲裏里補补裝装裡里製制複复見见規规視视覽览觀观觸触訂订計计',
  '訓训記记訪访設设許许訴诉註注評评詢询試试詭诡話话該该誌志認认語语誤误說说説说誰谁調调請请論论諮咨講讲證证',
  '識识譜谱譯译議议護护讀读變变讓让費费貼贴資资賣卖賬账賴赖賽赛蹤踪較较載载輪轮輸输轉转辦办迴回這这連连週周',
  '進进遊游運运過过遲迟遷迁選选遺遗還还邊边釋释鈕钮銷销錄录錯错錶表鍾钟鎖锁鏈链鐘钟鑑鉴鑰钥鑽钻閃闪開开間间',
  '闆板關关隊队階阶際际隨随險险隱隐隻只雙双離离難难電电響响頁页項项須须預预頓顿領领頭头頸颈頻频題题顏颜類类',
  '顯显風风飆飙飾饰餘余馬马騙骗驅驱驗验體体髮发麵面麼么點点齊齐',
]

let table: Map<string, string> | undefined

/** The text with the cues' characters in their Simplified forms, each in its place. */
export function simplified(text: string): string {
  return text.replace(/[\u4e00-\u9fff]/g, (character) => {
    table ??= new Map(PAIRS.flatMap((row) => row.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)]))
    return table.get(character) ?? character
  })
}
