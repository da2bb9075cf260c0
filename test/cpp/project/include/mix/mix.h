#pragma once

unsigned Mix(int rounds);
