
// Added to SimCord's script. The block keeps these names apart from its own.
{
  const byId = (id) => document.getElementById(id);
  const messages = byId("channel-message-list");

  const goTo = (id) => {
    const message = messages.querySelector(`[data-message-id="${id}"]`);
    if (message) {
      message.scrollIntoView({ block: "start" });
      message.animate({ backgroundColor: ["#5865f255", "transparent"] }, 1500);
    } else if (id) {
      // The page holds fifty messages at a time.
      byId("message-exact-id").value = id;
      byId("message-exact-form").requestSubmit();
    } else {
      messages.lastElementChild?.scrollIntoView();
    }
  };

  // A link to a message or to the channel leads there, and nothing else on Discord exists here.
  const keepInDemo = (link) => {
    const [, kind, , , id] = link.pathname.split("/");
    link.removeAttribute("target");
    if (kind === "channels") {
      link.href = location.href;
      link.addEventListener("click", (event) => {
        event.preventDefault();
        goTo(id);
      });
    } else {
      link.removeAttribute("href");
      link.addEventListener("click", () => alert("On Discord, this opens one of its own pages."));
    }
  };

  new MutationObserver(() => {
    messages.querySelectorAll('a[href^="https://discord.com/"]').forEach(keepInDemo);
    // SimCord fetches and checks each message's emoji anew, and shows their names meanwhile.
    for (const die of messages.querySelectorAll("img.custom-emoji:not([src])")) {
      die.src = `/dice/${die.alt}.png`;
    }
  }).observe(messages, { childList: true, subtree: true });

  const ways = Object.assign(document.createElement("button"), {
    id: "ways-to-play",
    className: "component-button button-style-2",
    textContent: "Ways to play",
  });
  ways.addEventListener("click", () => goTo("$card_id"));
  document.querySelector(".channel-header").append(ways);
  document.title = "Ship, Captain, Crew";
}
