package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * The console in headless Chromium, used by the words on its pages. A test fails if the browser
 * logs an error that the test did not expect, or loads anything from another host.
 */
final class Browser implements AfterEachCallback {
  /** The variable that names the chromedriver. */
  static final String DRIVER = "TARN_TEST_CHROMEDRIVER";

  private static ChromeDriver chrome;

  private static ChromeDriver start() {
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1280,1000");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    ChromeDriver started =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(System.getenv(DRIVER)))
                .build(),
            options);
    Runtime.getRuntime().addShutdownHook(new Thread(started::quit));
    return started;
  }

  private boolean failedCallsExpected;

  @Override
  public void afterEach(ExtensionContext context) {
    Object foreign =
        script(
            "return performance.getEntriesByType('resource').filter(load => !load.name.startsWith(location.origin)).length");
    // No page is left to poll a service that the next test stops.
    script("sessionStorage.clear()");
    chrome.get("about:blank");
    assertThat(chrome.manage().logs().get(LogType.BROWSER).getAll())
        .map(LogEntry::getMessage)
        .filteredOn(line -> !(failedCallsExpected && line.contains("Failed to load resource")))
        .isEmpty();
    assertThat(foreign).isEqualTo(0L);
  }

  Browser expectFailedCalls() {
    failedCallsExpected = true;
    return this;
  }

  Browser signIn(TarnProcess tarn, String token) {
    if (chrome == null) {
      chrome = start();
    }
    if (chrome.getCurrentUrl().startsWith("http")) {
      click("Sign out");
    }
    chrome.get(tarn.api.url());
    return watchAddress().type("Token", token).click("Sign in");
  }

  Browser open(String route) {
    script("location.hash = arguments[0]", "#/" + route);
    return this;
  }

  // The console hears of a new address a moment later. No step may use the old page meanwhile.
  private Browser watchAddress() {
    script(
        "navigation.onnavigate = (event) => { document.querySelector('main').inert ||= event.hashChange; }");
    return this;
  }

  Browser back() {
    chrome.navigate().back();
    return this;
  }

  Browser reload() {
    chrome.navigate().refresh();
    return watchAddress();
  }

  String address() {
    return chrome.getCurrentUrl();
  }

  Object script(String code, Object... arguments) {
    return chrome.executeScript(code, arguments);
  }

  /** The last link, button, box or fold with this text: the page's own before the header's. */
  Browser click(String text) {
    return eventually(
        () ->
            last("//*[self::a or self::button or self::summary or self::label][.='" + text + "']")
                .click());
  }

  Browser clickInRow(String rowText, String xpath) {
    return eventually(() -> last("//tr[contains(., '" + rowText + "')]//" + xpath).click());
  }

  Browser tab(String name) {
    return eventually(() -> last("//nav//a[.='" + name + "']").click());
  }

  /** Accepts the open question, and returns it. */
  String confirm() {
    String question = question();
    chrome.switchTo().alert().accept();
    return question;
  }

  /** Declines the open question, and returns it. */
  String decline() {
    String question = question();
    chrome.switchTo().alert().dismiss();
    return question;
  }

  private static String question() {
    return patiently().until(() -> chrome.switchTo().alert().getText(), text -> true);
  }

  Browser type(String label, String text) {
    return eventually(
        () -> control(label).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text));
  }

  Browser choose(String label, String start) {
    return eventually(
        () ->
            control(label)
                .findElement(By.xpath("option[starts-with(., '" + start + "')]"))
                .click());
  }

  Browser awaitValue(String label, String value) {
    return eventually(() -> assertThat(control(label).getDomProperty("value")).isEqualTo(value));
  }

  Browser awaitFault(String label, String message) {
    return eventually(
        () -> {
          assertThat(control(label).findElement(By.xpath("../small[@role='alert']")).getText())
              .isEqualTo(message);
          assertThat(control(label).getDomAttribute("aria-invalid")).isEqualTo("true");
        });
  }

  Browser awaitText(String... texts) {
    return eventually(() -> assertThat(shownText()).contains(texts));
  }

  /** On a job's page. */
  Browser awaitState(String state) {
    return eventually(() -> assertThat(texts("#state .badge")).containsExactly(state));
  }

  /** Without the options of menus, which name every state. */
  private String shownText() {
    return (String)
        script(
            """
            const shown = (node) => (node instanceof Text ? node.data
                : node.matches?.(':is(select, [hidden])') ? '' : [...node.childNodes].map(shown).join(''));
            return shown(document.body);""");
  }

  Browser awaitNoText(String text) {
    return eventually(() -> assertThat(shownText()).doesNotContain(text));
  }

  /** The text of each element that the selector finds. */
  List<String> texts(String selector) {
    List<?> found =
        (List<?>)
            script(
                "return [...document.querySelectorAll(arguments[0])].map(element => element.innerText)",
                selector);
    return found.stream().map(String::valueOf).toList();
  }

  /** The cells of a chart's legend. */
  List<String> legend(String title) {
    return texts("[aria-label='" + title + "'] .u-legend :is(th, td)");
  }

  Browser awaitCharts(long count) {
    return eventually(
        () ->
            assertThat(
                    script(
                        """
                        return [...document.querySelectorAll('.chart canvas')].filter(canvas => canvas.width > 300
                            && canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)).length"""))
                .isEqualTo(count));
  }

  /** From a phone to a laptop. The last width is the one that tests start with. */
  Browser assertNothingIsPushedOff() {
    for (int width : List.of(500, 990, 1100, 1250, 1280)) {
      chrome.manage().window().setSize(new Dimension(width, 1000));
      eventually(
          () ->
              assertThat(
                      script(
                          "return [document.documentElement, ...document.querySelectorAll('.scroll')].filter(box => box.scrollWidth > box.clientWidth).length"))
                  .as("%s, %d wide", address(), width)
                  .isEqualTo(0L));
    }
    return this;
  }

  /** Waits for the page to load. A live part may be drawn anew between finding and using it. */
  Browser eventually(ThrowingRunnable step) {
    patiently()
        .untilAsserted(
            () -> {
              assertThat(chrome.findElements(By.cssSelector("main[inert]"))).isEmpty();
              step.run();
            });
    return this;
  }

  private static ConditionFactory patiently() {
    return await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(WebDriverException.class);
  }

  private static WebElement control(String label) {
    return last("//label[span='" + label + "']/*[@name]");
  }

  private static WebElement last(String xpath) {
    return chrome.findElement(By.xpath("(" + xpath + ")[last()]"));
  }
}
