/** A session's notices for the person. */
import type { Notices } from '../api/session.ts'
import { both, printableLine, say, type Text, type Words } from '../base/text.ts'

const asNotice = (words: Words): Text => both((lang) => printableLine(say(words, lang)))

export class NoticeBoard implements Notices {
  all: Words[] = []

  /** False if the notice is already up. */
  add(words: Words): boolean {
    const shown = asNotice(words)
    const isNew = !this.all.some((known) => say(known, 'en') === shown.en)
    if (isNew) this.all.push(shown)
    return isNew
  }

  dismiss(words?: Words): void {
    this.all = words === undefined ? [] : this.all.filter((known) => say(known, 'en') !== asNotice(words).en)
  }
}
