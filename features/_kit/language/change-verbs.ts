/** The verbs with which a request or a commit message says how the code is to differ. */
import { words } from '../base/words.ts'

/** In their plain form. None of them takes a fault as its object, as "fix", "handle" and "avoid" do. */
export const CHANGE_VERBS = words(`accept adapt add adjust align allow amend bump change clarify convert correct delete
  disable disallow drop emit enable enforce enhance exclude expose extend forbid ignore implement improve include increase
  introduce lower make migrate move permit prune raise reduce refactor refresh regenerate reject relax remove rename replace
  report restore return revert revise reword rewrite simplify support switch throw unify update use wrap`)

/** The same in Chinese, as alternatives of a pattern. */
export const HAN_CHANGE_VERBS =
  '更新|修改|调整|更正|修正|重写|重构|删除|删掉|移除|去掉|增强|加强|改进|优化|实现|引入|支持|允许|拒绝|忽略|抛出|添加|新增|回滚'
