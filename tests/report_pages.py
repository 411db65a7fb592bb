"""How a report looks in Chromium, on a phone and on paper."""

PHONE = {"width": 390, "height": 844}
# A4 less the page's margins, in CSS pixels.
PAPER = {"width": 688, "height": 1001}
LEAST_CHART_TEXT_PX = 8

_CUT_OFF = """() => [...document.querySelectorAll("table, td, th, img, svg, pre, p, li")]
  .filter((one) => one.checkVisibility() && one.getBoundingClientRect().width)
  .filter((one) => {
    const room = one.closest(".scroll, .output, body").getBoundingClientRect();
    return one.getBoundingClientRect().right > Math.min(room.right, innerWidth) + 1;
  })
  .map((one) => `${one.tagName} ${one.textContent.slice(0, 60)}`)"""
_SMALLEST_TEXT = """() => [...document.querySelectorAll(".chart img")]
  .filter((image) => image.checkVisibility())
  .map((image) => {
    const svg = atob(image.src.split(",")[1]);
    const sizes = [...svg.matchAll(/font-size: ([\\d.]+)px/g)].map((found) => +found[1]);
    const width = +svg.match(/viewBox="0 0 ([\\d.]+)/)[1];
    return [image.alt, (Math.min(...sizes) * image.width) / width];
  })"""
_HIDDEN_IN_FOLDS = """() => [...document.querySelectorAll("details > :not(summary, .on-a-phone)")]
  .filter((one) => !one.checkVisibility())
  .map((one) => one.textContent.slice(0, 60))"""


def faults_of_layout(browser, file):
    """What is cut off, too small to read, or left folded, on a phone and on A4."""
    page = browser.new_page(viewport=PAPER)
    page.emulate_media(media="print")
    page.goto(file.as_uri())
    faults = [f"on paper, cut off: {one}" for one in page.evaluate(_CUT_OFF)]
    faults += [f"on paper, folded: {one}" for one in page.evaluate(_HIDDEN_IN_FOLDS)]
    page.emulate_media(media="screen")
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    faults += [f"on a phone, cut off: {one}" for one in page.evaluate(_CUT_OFF)]
    small = (one for one in page.evaluate(_SMALLEST_TEXT) if one[1] < LEAST_CHART_TEXT_PX)
    faults += [f"on a phone, text of {size:.1f} px: {chart}" for chart, size in small]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("on a phone, the page scrolls sideways")
    page.close()
    return faults


def printed_pages(browser, file):
    page = browser.new_page()
    page.goto(file.as_uri())
    pages = page.pdf(format="A4").count(b"/Type /Page\n")
    page.close()
    return pages
