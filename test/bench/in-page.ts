/** From an action on an element to the frame that first shows `selector`, measured inside the page. */
function actionToPaint(locator, selector, text) {
  return locator.evaluate(
    async (element, [selector, text]) => {
      const start = performance.now()
      if (text === undefined) element.click()
      else Object.assign(element, { value: text }).dispatchEvent(new Event('input'))
      do await new Promise((resolve) => setTimeout(resolve))
      while (!document.querySelector(selector))
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
      return performance.now() - start
    },
    [selector, text],
  )
}

export const clickToPaint = (locator, selector) => actionToPaint(locator, selector)
export const typeToPaint = (locator, text, selector) => actionToPaint(locator, selector, text)
