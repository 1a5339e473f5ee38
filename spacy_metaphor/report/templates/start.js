(async () => {
  startLines();
  startTexts();
  startCharts();
  $("#message").onclick = () => say();
  history.scrollRestoration = "manual";
  await source.start();
  addEventListener("hashchange", route);
  await route();
})();
