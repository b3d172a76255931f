// What the timeline counts. The oracle counts those that are `scored`.
const EVENT_KINDS = [
  {key: 'change', label: 'Map changes'},
  {key: 'detected', label: 'Detected', scored: true},
  {key: 'missed', label: 'Missed', scored: true},
  {key: 'falseAlarm', label: 'False alarms', scored: true},
  {key: 'climb', label: 'Climbs tried'},
];

// Scores stay, even at 0, unless the films have only climbs to show.
function eventKindsIn(films) {
  const climbs = films.some(film => film.hasClimbs);
  const scores = !climbs || films.some(film => film.hasPaths || film.scores.some(
      score => Object.values(score).some(Boolean)));
  return EVENT_KINDS.filter(kind => kind.key === 'climb' ? climbs : !kind.scored || scores);
}

// How many there are on each of a film's ticks: for one agent or, without one, for all.
function countEvents(film, kind, agent) {
  if (kind.scored) {
    return agent ? agent.track.frames.map(frame => frame.marks & Mark[kind.key] ? 1 : 0)
                 : film.scores.map(score => score[kind.key]);
  }
  const counts = film.scores.map(() => 0);
  if (kind.key === 'change') {
    for (const change of film.map.changes) counts[change.tick - film.firstTick] = 1;
  } else {
    for (const climb of (agent ? [agent] : film.agents).flatMap(it => it.climbs))
      ++counts[climb.firstTick - film.firstTick];
  }
  return counts;
}

// The nearest tick after `tick`, or before it for a direction of -1, on which any film has one.
function findEvent(films, kinds, agentName, tick, direction) {
  let nearest = null;
  for (const film of films) {
    const agent = film.agentNamed(agentName);
    if (agentName !== null && !agent) continue;
    for (const kind of kinds) {
      countEvents(film, kind, agent).forEach((count, index) => {
        const distance = (film.firstTick + index - tick) * direction;
        if (count > 0 && distance > 0) nearest = Math.min(nearest ?? distance, distance);
      });
    }
  }
  return nearest === null ? null : tick + nearest * direction;
}

