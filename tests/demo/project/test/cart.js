import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../cart.js'

test('an empty cart costs nothing', () => {
  assert.equal(total([]), 0)
})

test('each item counts as often as it was ordered', () => {
  assert.equal(total([{ price: 250, quantity: 3 }]), 750)
})
