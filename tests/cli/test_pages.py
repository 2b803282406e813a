"""The exports that run in a browser."""

from support.browser import Browser
from support.programs import ScratchTest

ENTER = "\ue007"


class PagesTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(Browser())

    def show(self, source, name, *flags):
        self.page = self.scratch / name
        self.cli("export", source, "--to", self.page.suffix[1:], "-o", self.page, *flags)
        self.browser.open(self.page)

    def tearDown(self):
        self.assertEqual([url for url in self.browser.take_requests() if not url.startswith("data:")],
                         [self.page.as_uri()])
        self.assertEqual(self.browser.take_errors(), [])

    def test_the_flame_graph_zooms_and_searches(self):
        (self.scratch / "in.folded").write_text('main;fit;fit 20\nmain;fit 5\nmain;</script>]]><&"> 75\n')
        self.show("in.folded", "flame.svg")
        fit, other = '[data-name="fit"] rect', '[data-name^="<"]'
        self.assertEqual(self.browser.text(f"{other} text"), '</script>]]><&">')
        self.assertEqual(self.browser.measure(fit)["width"], 295)
        self.browser.click(fit)
        self.assertEqual((self.browser.measure(fit)["width"], self.browser.measure(other)["width"]), (1180, 0))
        self.assertEqual(self.browser.text("#status"), "fit (25 samples, 25.00%)")
        self.browser.click("#reset")
        self.assertEqual(self.browser.measure(fit)["width"], 295)

        self.browser.click("#search")
        self.browser.call("/alert/text", text="^f.t$")
        self.browser.call("/alert/accept")
        self.assertEqual(self.browser.text("#matched"), "Matched: 25.0%")

    def test_the_graph_zooms_searches_and_gives_details(self):
        self.show(self.copy_sample_with_awkward_names(), "graph.html")
        fitted = self.browser.measure("#world")["width"]
        self.browser.type("r")
        self.assertGreater(self.browser.measure("#world")["width"], fitted * 1.2)
        self.browser.type("f")
        self.assertEqual(self.browser.measure("#world")["width"], fitted)

        self.browser.click("#search")
        self.browser.type("</script>" + ENTER)
        self.assertRegex(self.browser.text("#matched"), r"^[1-9]\d* / 99$")
        self.assertIn("</script>", self.browser.text("#details h2"))
        chosen = self.browser.text("#boxes .chosen")
        self.browser.click("#details [data-node]")
        self.assertNotEqual(self.browser.text("#boxes .chosen"), chosen)

    def test_the_overview_has_its_verdict_and_picture(self):
        self.show(self.copy_sample_with_awkward_names(), "overview.html", "--view", "overview")
        self.assertEqual(self.browser.text("h1"), "Submitting and handing over tasks take the time")
        self.assertIn("</script>", self.browser.text("main"))
        self.assertEqual(self.browser.evaluate("document.images[0].naturalWidth"), 2400)
