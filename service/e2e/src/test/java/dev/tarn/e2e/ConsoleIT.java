package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.TARN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import java.io.File;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The console in headless Chromium. The variable names its chromedriver. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = ConsoleIT.DRIVER, matches = ".+")
class ConsoleIT {
  static final String DRIVER = "TARN_TEST_CHROMEDRIVER";

  private static ChromeDriver browser;

  @BeforeAll
  static void signIn() {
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
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(System.getenv(DRIVER)))
                .build(),
            options);
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
    browser.get(TARN.api.url());
    type("token", TarnProcess.TOKEN);
    click("Sign in");
    awaitText("Newest first");
  }

  @AfterEach
  void theBrowserLoggedNoError() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(
            browser.executeScript(
                "return performance.getEntriesByType('resource').filter(load => !load.name.startsWith(location.origin)).length"))
        .isEqualTo(0L);
  }

  @AfterAll
  static void quit() {
    browser.quit();
  }

  @Test
  void aConversionIsSubmittedWatchedAndFoundAgain() throws Exception {
    Lake lake = SharedTarn.LAKE;
    lake.create("console", DemoStore.MARKUP, Lake.Delete.POSITION);

    click("Jobs");
    click("New conversion");
    type("catalog", "lake");
    type("schema", "console");
    click("Convert");

    awaitText("Succeeded", "1 of 1", "lake.console." + DemoStore.MARKUP, "Starting attempt 1");
    assertThat(browser.findElement(By.tagName("progress")).getDomProperty("position"))
        .isEqualTo("1");
    lake.assertConverted("console", DemoStore.MARKUP);
    click("Conversions");
    click("lake.console." + DemoStore.MARKUP);
    awaitText("History", "Synced", String.valueOf(Lake.LIVE_ROWS));
  }

  @Test
  void aMirrorIsShownWithItsCatalog() {
    SharedTarn.LAKE.create("shown", "t", Lake.Delete.POSITION);
    SharedTarn.SERVING.createSchema("shown");

    click("Jobs");
    click("New conversion");
    type("catalog", "lake");
    type("schema", "shown");
    browser.findElement(By.cssSelector("select[name=method] option[value=MIRROR]")).click();
    type("cowCatalog", "serving");
    click("Convert");

    awaitText("Succeeded", "serving.shown.t_cow");
    click("Conversions");
    click("lake.shown.t");
    awaitText("Converted to serving.shown.t_cow", "MIRROR");
  }

  @Test
  void aJobIsCancelledAndRetried() throws Exception {
    Job job = TARN.submit(Lake.request("console", "t").engine("held"));
    click("Jobs");
    browser.findElement(By.cssSelector("select[name=engine] option[value=held]")).click();
    await()
        .ignoreExceptions()
        .until(() -> browser.findElements(By.cssSelector("tbody tr")).size() == 1);

    click(job.getId().toString().substring(0, 8));
    click("Cancel");
    click("Retry what is left");

    awaitText("Queued", "Retry of");
    assertThat(TARN.now(job).getState()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aStoreHasChartsAndItsTablesNamesStayText() throws Exception {
    DemoStore.make();

    click("Stores");
    click(DemoStore.NAME);
    awaitText("Commits per day", "Deletion vectors hide", "nightly-etl");
    awaitCharts();
    click("web." + DemoStore.MARKUP);
    awaitText("History", "6 of its 6 files");
    awaitCharts();

    assertThat(browser.findElement(By.tagName("h1")).getText())
        .isEqualTo("web." + DemoStore.MARKUP);
    assertThat(browser.executeScript("return document.querySelectorAll('main img').length"))
        .isEqualTo(0L);
  }

  @Test
  void aScheduleIsCreatedPausedAndDeleted() {
    click("Schedules");
    click("New schedule");
    type("name", "nightly");
    type("catalog", "lake");
    type("schema", "console");
    click("Create");
    click("Pause");
    awaitText("Paused", "Conversion of lake.console.*");

    click("Delete");
    browser.switchTo().alert().accept();
    awaitText("No schedules yet");
  }

  private static void awaitCharts() {
    await()
        .until(
            () ->
                browser
                    .executeScript(
                        """
        return [...document.querySelectorAll('.chart canvas')].filter(canvas => canvas.width > 400
            && canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)).length""")
                    .equals(4L));
  }

  private static void type(String field, String text) {
    browser.findElement(By.name(field)).sendKeys(text);
  }

  // A live list may be drawn anew between finding and clicking.
  private static void click(String text) {
    await()
        .ignoreExceptions()
        .until(
            () -> {
              browser
                  .findElement(By.xpath("//*[self::a or self::button][.='" + text + "']"))
                  .click();
              return true;
            });
  }

  private static void awaitText(String... texts) {
    await()
        .untilAsserted(
            () -> assertThat(browser.findElement(By.tagName("main")).getText()).contains(texts));
  }
}
