/** What the router says to the model. A stance is a way of working: who the agent is belongs to the preset. */
import type { Text } from 'dsh-proctor/kit'

export const STANCES = {
  react: {
    en: 'Working stance: build. Get a small version running early, run it, and repair what the run shows. Add nothing that was not asked for, and leave something usable.',
    zh: '工作方式：构建。尽早做出能跑的小版本，运行它，按结果修正。不添加没被要求的东西，交付可用的成果。',
  },
  spec: {
    en: 'Working stance: repair. Read the code involved and find the cause before changing anything.',
    zh: '工作方式：修复。先读相关代码、找到原因，再动手修改。',
  },
  weak: {
    en: 'Working stance: first see what the task is. Something new: produce it. A fault: find its cause, then fix it. A question: answer it.',
    zh: '工作方式：先看清任务类型。要新东西就做出来；是故障就先查原因再修；是问题就直接回答。',
  },
  mixed: {
    en: 'Working stance: read the code involved, then work in small steps and run each one.',
    zh: '工作方式：先读相关代码，再小步推进，每一步都运行确认。',
  },
} satisfies Record<string, Text>

/** Added to the weak stance for Flash models alone. */
export const FLASH: Text = {
  en: 'Keep track of what is done, and repeat a step only after a change. Know what each search is for, and probe the machine only if the task depends on it.',
  zh: '记住已完成的步骤，没有改动就不重做。每次搜索都要有目的；任务用不到就不要探查机器环境。',
}

export const GUIDES = {
  fast: {
    en: 'This task looks small. Think briefly, take the direct route, and check the result.',
    zh: '这项任务看起来不大。简短思考，直接动手，然后检查结果。',
  },
  deep: {
    en: 'This task needs thought. Work out the structure, interfaces and edge cases that it touches. End each line of thought in a decision or a fact to look up, and act once you know enough.',
    zh: '这项任务需要深入思考。理清它涉及的结构、接口和边界情况。每条思路都要落到一个决定或一个待查的事实上，信息足够就动手。',
  },
} satisfies Record<string, Text>

/** Without this, a task that needs a hidden tool could end at once in "I have no such tool". */
export const ANCHORED: Text = {
  en: 'More tools appear after your first tool call.',
  zh: '首次调用工具后，其余工具就会出现。',
}

export const RETIRED: Text = {
  en: 'Drop the quick approach: find the cause of this failure before the next change.',
  zh: '不要再求快：先找到这次失败的原因，再做下一处修改。',
}
