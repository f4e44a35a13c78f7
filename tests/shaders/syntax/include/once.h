#pragma once
right
