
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

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const control = (kind, label, style) => {
    const button = make("button", { className: `component-button button-style-${style}` }, label);
    button.addEventListener("click", () => transport.request("/api/action", "POST", { kind }));
    return button;
  };

  const date = make("time", { id: "demo-date" });
  const note = make("p", { role: "status" });
  const progress = make("progress", { ariaLabel: "Time passing", hidden: true });
  const setUp = control("setup", "Set up", 3);
  const passes = [control("day", "+1 day", 1), control("week", "+1 week", 1)];
  const header = document.querySelector(".channel-header");
  header.append(date, control("ways", "Ways to play", 2));
  header.after(make("div", { id: "demo-bar" }, make("div", {}, note, setUp), ...passes, progress));

  const render = renderSnapshot;
  renderSnapshot = (snapshot, ...rest) => {
    const { demo, profile } = snapshot;
    date.textContent = new Date(profile.presentationTime).toLocaleString("en-US", {
      timeZone: profile.timezone,
      weekday: "short",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
    });
    if (note.textContent !== demo.note) note.textContent = demo.note;
    setUp.hidden = !demo.offers_set_up;
    progress.hidden = demo.progress === null;
    progress.value = demo.progress ?? 0;
    for (const button of passes) button.disabled = !progress.hidden;
    render(snapshot, ...rest);
  };
  document.title = "Ship, Captain, Crew";
}
