/** The kinds of work that a task can be, in the plain form that cues.ts describes. */
import { anyOf, type Cues, someWords } from './cues.ts'

/** In order of precedence: the first that matches names the task. */
export const TOPICS = {
  stuck: {
    en: anyOf`
      (i am|we are|i have been|keep getting) (\w+ )?stuck|out of ideas|tried everything|in circles|dead end|hit a wall
      fresh (eyes|angle|perspective)|rethink`,
    zh: anyOf`我们?卡住了|没有?(思路|头绪)|想不出|死胡同|钻牛角尖|换个(思路|角度)|能试的都试|原地打转|思维定[式势]`,
  },
  'multi-agent': {
    en: anyOf`sub-?agents?|multi-?agent|(several|multiple|parallel|two|three|four|\d+|team of) agents|agent team`,
    zh: anyOf`子(代理|智能体|agent)|[多几两三]个?(智能体|agent)|多代理|赛马`,
  },
  process: {
    en: anyOf`
      (status|weekly|progress) (report|update)|stand-?up|retrospective|sign-?off|hand-?over|definition of done
      proof of delivery|acceptance criteria|(team|release|review|approval) process`,
    zh: anyOf`[周日]报(?!表)|汇报|验收|复盘|交接|交付(证|物|清单)|(团队|发布|协作|研发)流程|流程规范`,
  },
  performance: {
    en: anyOf`
      performance|optimi[sz]e|speed (\w+ )?up|faster|slow(er)?|sluggish|latency|throughput|bottlenecks?|p9\d
      benchmark|profiling|bundle size|(memory|cpu) usage`,
    zh: anyOf`
      性能|效能|提速|加速|[太很变别]慢|慢了|慢查询|卡顿|吞吐|瓶颈|耗时|压测|qps
      优化.{0,8}(速度|查询|加载)|(速度|查询|加载).{0,12}优化`,
  },
  simplification: {
    en: anyOf`
      simplif\w+|streamline|dead code|over-?engineer\w*|de-?duplicate|(trim|slim) down|declutter|boilerplate
      remove (the |all )?(unused|redundant|unnecessary)`,
    zh: anyOf`简化|精简|瘦身|冗余|死代码|过度设计|[删去清][掉除理].{0,4}(没用|无用|多余)`,
  },
} satisfies Record<string, Cues>

/** Weaker than `TOPICS`: a task that is a repair is debugging, whichever of these it mentions. */
export const SUBJECTS = {
  testing: {
    en: anyOf`tests?|testing|coverage|e2e|complian\w+|gdpr|hipaa|pci|soc ?2`,
    zh: anyOf`测试|单测|用例|覆盖率|合规|等保`,
  },
  review: {
    en: anyOf`review(?! form| page)|audit(?! log| trail)|refactor\w*|critique|restructure|clean up|tidy|look over`,
    zh: anyOf`审查|评审|审计(?!日志)|走查|重构|检视|整理.{0,6}代码`,
  },
  planning: {
    en: anyOf`roadmap|milestones?|(^|(a|the|migration|project) )plan|break (\w+ )?down|prioriti[sz]e`,
    zh: anyOf`计划(?!任务)|规划|路线图|排期|里程碑|拆解`,
  },
  architecture: {
    en: anyOf`
      (re-?)?architect\w*|system design|micro-?services?|monolith|module boundaries|data model|sharding|multi-?tenan\w+
      scalab\w+|design (an?|the|our) ${someWords(2)}(system|api|schema|service|model|strategy)`,
    zh: anyOf`架构|微服务|单体|多租户|多活|分库分表|数据模型|设计.{0,12}(系统|方案|接口|表结构)|怎么设计`,
  },
  deployment: {
    en: anyOf`
      deploy\w*|release|roll ?(out|back)|docker\w*|kubernetes|k8s|helm|terraform|nginx|ci|github actions
      config(ure|uration)?|environment variables?`,
    zh: anyOf`部署|上线|发布|发版|回滚|容器|流水线|运维|配置|组态|环境变量`,
  },
  ux: {
    en: anyOf`
      ux|ui|usability|user experience|accessib\w+|a11y|layout|look and feel|onboarding|animations?|responsive
      polish|styling`,
    zh: anyOf`体验|交互|互动|界面|介面|易用|无障碍|布局|样式|动效|动画|美化|好看`,
  },
  research: {
    en: anyOf`
      research|investigate|compare|evaluate|survey|explain|look up|find out|alternatives?|difference between
      pros and cons|which library`,
    zh: anyOf`调研|研究|对比|比较一?下|选型|评估|解释|了解|查一?下|搜一?下|区别|原理`,
  },
} satisfies Record<string, Cues>
