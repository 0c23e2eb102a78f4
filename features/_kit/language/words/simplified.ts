/** Turns Traditional characters into Simplified ones, so that each cue is written once. */

/** Pairs, Traditional first, for the characters that the cues use. A cue with a new character needs its pair here. */
const PAIRS = [
  '丟丢並并乾干亂乱佈布佔占併并來来係系倉仓個个們们側侧備备傳传債债億亿儘尽優优儲储兒儿內内兩两冊册冪幂別别',
  '刪删則则剛刚創创劃划動动務务勢势匯汇區区協协卻却參参叢丛員员問问啓启啟启單单嗎吗嘍喽嘗尝囉啰國国圍围圖图',
  '團团執执報报場场塊块壓压壞坏夠够妳你媽妈學学實实審审寫写寬宽將将專专對对導导層层屬属峯峰師师帶带幀帧幣币',
  '幫帮幹干幾几庫库廢废張张強强彆别彈弹彙汇後后徑径從从復复徹彻態态憑凭憶忆應应懶懒懷怀戰战戲戏戶户拋抛捨舍',
  '掛挂換换損损撐撑擇择擊击擋挡據据擬拟擴扩擺摆敗败數数斂敛斷断時时暫暂曆历書书會会條条棄弃棧栈業业構构標标',
  '樣样機机橫横檔档檢检欄栏權权歷历歸归殺杀氣气決决沒没況况減减測测湊凑準准滲渗滾滚滿满漲涨漸渐潛潜潤润瀏浏',
  '災灾為为無无煩烦熱热燈灯爍烁爛烂爭争爲为爾尔狀状獨独現现環环產产畢毕畫画異异當当疊叠發发盡尽監监盤盘確确',
  '碼码礙碍種种積积穩稳競竞節节範范簡简糾纠約约紅红級级紹绍組组結结絕绝絡络給给統统經经綠绿維维網网緒绪線线',
  '緣缘編编緩缓練练縮缩總总繫系繼继續续纔才羣群義义習习聯联聲声聽听脅胁腦脑腳脚臉脸臟脏臥卧臺台與与舉举舊旧',
  '萬万著着蓋盖薦荐藍蓝處处虛虚號号蟲虫術术衝冲裏里補补裝装裡里製制複复見见規规視视覽览觀观觸触訂订計计訓训',
  '記记訪访設设許许訴诉註注詐诈評评詢询試试詭诡話话該该誌志認认語语誤误說说説说誰谁課课調调請请論论諮咨講讲',
  '謝谢證证識识譜谱譯译議议護护讀读變变讓让貝贝負负費费貼贴資资賣卖賬账賴赖賽赛贊赞蹤踪較较載载輪轮輯辑輸输',
  '轉转辦办迴回這这連连週周進进遊游運运過过遲迟遷迁選选遺遗還还邊边郵邮釋释針针鈎钩鈕钮鉤钩銷销錄录錯错錶表',
  '鍵键鍾钟鎖锁鏈链鐘钟鑑鉴鑰钥鑽钻長长閃闪閉闭開开間间闆板關关隊队階阶際际隨随險险隱隐隻只雙双離离難难電电',
  '靜静響响頁页項项須须預预頓顿領领頭头頸颈頻频題题額额顏颜類类顯显風风飆飙飾饰餅饼餘余馬马騙骗驅驱驗验髒脏',
  '體体髮发麵面麼么點点齊齐',
]

let table: Map<string, string> | undefined

/** The text with the cues' characters in their Simplified forms, each in its place. */
export function simplified(text: string): string {
  return text.replace(/[\u4e00-\u9fff]/g, (character) => {
    table ??= new Map(PAIRS.flatMap((row) => row.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)]))
    return table.get(character) ?? character
  })
}
