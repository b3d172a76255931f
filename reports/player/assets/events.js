// What the timeline counts. The oracle counts those that are `scored`.
const EVENT_KINDS = [
  {key: 'change', label: 'Map changes'},
  {key: 'detected', label: 'Detected', scored: true},
  {key: 'missed', label: 'Missed', scored: true},
  {key: 'falseAlarm', label: 'False alarms', scored: true},
  {key: 'climb', label: 'Climbs tried'},
];

// Scores stay, even at 0, unless the replays have only climbs to show.
function eventKindsIn(replays) {
  const climbs = replays.some(replay => replay.hasClimbs);
  const scores = !climbs || replays.some(replay => replay.hasPaths || replay.scores.some(
      score => Object.values(score).some(Boolean)));
  return EVENT_KINDS.filter(kind => kind.key === 'climb' ? climbs : !kind.scored || scores);
}

// How many there are on each of a replay's ticks: for one agent or, without one, for all.
function countEvents(replay, kind, agent) {
  if (kind.scored) {
    return agent ? agent.track.frames.map(frame => frame.marks & Mark[kind.key] ? 1 : 0)
                 : replay.scores.map(score => score[kind.key]);
  }
  const counts = replay.scores.map(() => 0);
  if (kind.key === 'change') {
    for (const change of replay.map.changes) counts[change.tick - replay.firstTick] = 1;
  } else {
    for (const climb of (agent ? [agent] : replay.agents).flatMap(it => it.climbs))
      ++counts[climb.firstTick - replay.firstTick];
  }
  return counts;
}

// The nearest tick after `tick`, or before it for a direction of -1, on which any replay has one.
function findEvent(replays, kinds, agentName, tick, direction) {
  let nearest = null;
  for (const replay of replays) {
    const agent = replay.agentNamed(agentName);
    if (agentName !== null && !agent) continue;
    for (const kind of kinds) {
      countEvents(replay, kind, agent).forEach((count, index) => {
        const distance = (replay.firstTick + index - tick) * direction;
        if (count > 0 && distance > 0) nearest = Math.min(nearest ?? distance, distance);
      });
    }
  }
  return nearest === null ? null : tick + nearest * direction;
}

