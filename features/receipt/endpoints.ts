/** What a card asks of the host. */
import type { Endpoint, Receipt } from 'dsh-proctor/kit'

/** One turn's receipt, or with no turn, the session's latest. */
export const RECEIPT: Endpoint<Receipt | undefined, { sessionId: string; turn?: number }> = 'receipt'
