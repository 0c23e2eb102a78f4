/** A session's notices for the person. */

import type { Notices } from '../api/session.ts'
import { say, type Words } from '../base/text.ts'

export class NoticeBoard implements Notices {
  all: Words[] = []

  /** False if the notice is already up. */
  add(words: Words): boolean {
    const isNew = !this.all.some((known) => say(known, 'en') === say(words, 'en'))
    if (isNew) this.all.push(words)
    return isNew
  }

  dismiss(words?: Words): void {
    this.all = words === undefined ? [] : this.all.filter((known) => known !== words)
  }
}
