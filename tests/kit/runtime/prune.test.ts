import { expect, test } from 'bun:test'
import { Store } from '../../../features/_kit/base/store.ts'
import { KEPT_DAYS, pruneSessions, USED_ON } from '../../../features/_kit/runtime/prune.ts'
import { later, storeFolder } from '../../support/scratch.ts'

test('a session goes once it has been unused for long, counted for an undated one from when it was first met', () => {
  const store = new Store(storeFolder(), () => undefined)
  later(() => store.close())
  const scopes = () => store.all("SELECT DISTINCT scope FROM kv WHERE scope != 'pruning'").map(({ scope }) => scope)
  for (const scope of ['global', 'session:old', 'session:undated', 'team:old', 'work:old', 'workspace:old'])
    store.put(scope, 'x', 1)
  store.put('session:old', USED_ON, 1000)
  store.append('receipt', 'old', { verdict: 'failed' })

  pruneSessions(store, 1000 + KEPT_DAYS)
  expect(scopes()).toHaveLength(6)
  pruneSessions(store, 1001 + KEPT_DAYS)
  expect(scopes()).toEqual(['global', 'session:undated', 'workspace:old'])
  pruneSessions(store, 1001 + 2 * KEPT_DAYS)
  expect([scopes(), store.latest('receipt', 'old', 9).length]).toEqual([['global', 'workspace:old'], 1])
})
