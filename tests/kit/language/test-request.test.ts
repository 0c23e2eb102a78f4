import { describe, expect, test } from 'bun:test'
import { readTestRequest } from '../../../features/_kit/language/test-request.ts'

const ORDERS = {
  update: [
    'Update the tests to match.',
    'Change the format and update the code and tests accordingly',
    'Could you adjust the expectations?',
    'The tests will need updating.',
    'That assertion is outdated',
    'Fix the parser, then update any tests that rely on the old behaviour',
    'feel free to change the tests',
    'Switch to UTC and fix the tests accordingly',
    'Fix the typo in the test',
    'Rename the field and bring the tests up to date',
    '请更新测试',
    '测试写错了，改一下',
    '把相关用例也改一下',
    '請同步更新測試',
  ],
  remove: ['Delete the legacy tests', 'Remove the exporter and its tests', '删除导出相关的测试', '对应的测试也删掉'],
  rework: ['Refactor the tests', 'Migrate the tests to vitest', '整理一下测试'],
  extend: ['Add tests for the parser', '给解析器补充单元测试'],
  '': [
    'Fix the failing tests',
    'Fix the tests',
    'Make the tests pass',
    'Change the code so the tests pass',
    'Update the parser and run the tests',
    'Update the parser to satisfy the tests',
    'Update the dependency, tests are failing',
    'Adjust the rounding to match the tests',
    'Change the behaviour the tests complain about',
    'Update the test script',
    "Don't update the tests",
    'Do not delete or change any tests',
    'Fix it without changing the tests',
    'You may not edit the tests',
    'This change broke the tests',
    'My last update breaks tests',
    'I updated the tests; make them pass',
    'Why did you change the tests?',
    'Should I update the tests?',
    'The test is failing',
    "I don't think the test is wrong",
    'Either the code or the test is wrong',
    'The correct test output is 5',
    '修复失败的测试',
    '修改代码让测试通过',
    '不要修改测试',
    '我更新了测试，请实现功能',
    '更新依赖后测试挂了',
    '修改之后跑一下测试',
    '为什么要改测试？',
  ],
}

describe('readTestRequest', () => {
  for (const [action, texts] of Object.entries(ORDERS)) {
    test.each(texts)(`reads ${action || 'no order'} in %j`, (text) => {
      const actions = readTestRequest(text).orders.flatMap(({ action }) => (action === 'relax' ? [] : action))
      expect([...new Set(actions)].join()).toBe(action)
    })
  }

  test.each([
    ["Don't touch the tests", true],
    ['Leave the existing tests alone', true],
    ['The tests are correct', true],
    ['Fix the code, not the tests', true],
    ['别动测试', true],
    ['测试不要改', true],
    ['Update the cart test, and do not touch other tests', false],
    ['Do not run the tests', false],
  ])('reads a ban in %j: %p', (text, forbids) => {
    expect(readTestRequest(text).forbids).toBe(forbids)
  })

  test.each([
    'Change the cap from 11 to 22',
    'It returns 11 but should return 22',
    'Use 22 instead of 11',
    'It should be 22, not 11',
    'The cap is now 22; it was 11',
    '上限从 11 改成 22',
    '现在返回 11，应该是 22',
  ])('wants 22 and not 11 in %j', (text) => {
    expect(readTestRequest(text).wanted.match(/\d+/g)).toEqual(['22'])
  })
})
