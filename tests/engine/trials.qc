// A game that carries out the trials which a map's entities describe, prints how each ended, and quits.
// Every trial has a `netname`, an `origin`, and the `mins` and `maxs` of its box.
//   trial_walk: the player starts there and presses on at the speed `pace` for `frames` frames.
//   trial_sweep: the box is traced to `goal`.

.float frames;
.vector pace, goal;

entity player;
entity walk;

// "trial NAME X Y Z ON-GROUND STUCK CONTENTS"
void(entity trial, vector place, float onGround) report = {
  tracebox(place, trial.mins, trial.maxs, place, MOVE_NOMONSTERS, player);
  print("trial ", trial.netname, " ", ftos(place_x), " ", ftos(place_y), " ");
  print(ftos(place_z), " ", ftos(onGround), " ", ftos(trace_startsolid), " ");
  print(ftos(pointcontents(place)), "\n");
};

void() sweepAll = {
  local entity sweep;
  sweep = find(world, classname, "trial_sweep");
  while (sweep) {
    tracebox(sweep.origin, sweep.mins, sweep.maxs, sweep.goal, MOVE_NOMONSTERS, player);
    report(sweep, trace_endpos, 0);
    sweep = find(sweep, classname, "trial_sweep");
  }
};

void() startNextWalk = {
  walk = find(walk, classname, "trial_walk");
  if (!walk) {
    sweepAll();
    print("trials finished\n");
    localcmd("quit\n");
    return;
  }
  player.health = 100;
  player.solid = SOLID_SLIDEBOX;
  player.movetype = MOVETYPE_WALK;
  player.flags = player.flags - (player.flags & FL_ONGROUND);
  player.velocity = '0 0 0';
  // The engine puts a stuck player back at `oldorigin`.
  player.oldorigin = walk.origin;
  setsize(player, walk.mins, walk.maxs);
  setorigin(player, walk.origin);
};

void() StartFrame = {
  // The engine lets a map settle for a few frames before it admits anyone.
  if (time < 2) return;
  if (!player) {
    player = spawnclient();
    startNextWalk();
  }
  if (walk && walk.frames <= 0) {
    report(walk, player.origin, (player.flags & FL_ONGROUND) != 0);
    startNextWalk();
  }
};

// Falling, sliding and climbing steps are left to the engine.
void() PlayerPreThink = {
  if (!walk) return;
  walk.frames = walk.frames - 1;
  player.velocity_x = walk.pace_x;
  player.velocity_y = walk.pace_y;
};

void() func_wall = {
  self.solid = SOLID_BSP;
  self.movetype = MOVETYPE_PUSH;
  setmodel(self, self.model);
};

void() worldspawn = {};
void() info_player_start = {};
void() light = {};
void() trial_walk = {};
void() trial_sweep = {};

void() main = {};
void() PlayerPostThink = {};
void() ClientKill = {};
void() ClientConnect = {};
void() PutClientInServer = {};
void() ClientDisconnect = {};
void() SetNewParms = {};
void() SetChangeParms = {};
