/** From an action on an element to the frame that first shows `selector`, measured inside the page. */
function actionToPaint(locator, selector, text, event = 'input') {
  return locator.evaluate(
    async (element, [selector, text, event]) => {
      const start = performance.now()
      if (text === undefined) element.click()
      else Object.assign(element, { value: text }).dispatchEvent(new Event(event))
      do await new Promise((resolve) => setTimeout(resolve))
      while (!document.querySelector(selector))
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
      return performance.now() - start
    },
    [selector, text, event],
  )
}

export const clickToPaint = (locator, selector) => actionToPaint(locator, selector)
export const chooseToPaint = (locator, option, selector) => actionToPaint(locator, selector, option, 'change')
export const typeToPaint = (locator, text, selector) => actionToPaint(locator, selector, text)
