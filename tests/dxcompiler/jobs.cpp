// jobs LIBRARY LIST FOLDER THREADS compiles each line of LIST, whose words are apart by tabs and end in a file's path.
// The product and the messages of line N go to FOLDER/N.out and FOLDER/N.txt.
#include "client.h"
#include <atomic>
#include <codecvt>
#include <fstream>
#include <locale>
#include <sstream>
#include <thread>

static void run(const std::string &line, const std::string &output) {
    std::vector<std::wstring> strings;
    std::istringstream stream(line);
    for (std::string word; std::getline(stream, word, '\t');) {
        strings.push_back(std::wstring_convert<std::codecvt_utf8<wchar_t>>().from_bytes(word));
    }
    std::vector<Text> words;
    for (const auto &string : strings) {
        words.push_back(string.c_str());
    }
    auto utils = create<Utils>(UTILS_CLASS);
    Held<Handler> handler;
    Held<Encoded> source;
    CHECK(utils->default_handler(handler.out()) == OK && utils->load(words.back(), nullptr, source.out()) == OK);
    auto done = compile(bytes(source.pointer), words, handler.pointer);
    CHECK(std::ofstream(output + ".out", std::ios::binary) << done.product);
    CHECK(std::ofstream(output + ".txt", std::ios::binary) << done.messages);
}

int main(int count, char **arguments) {
    CHECK(count == 5);
    load_library(arguments[1]);
    std::vector<std::string> lines;
    std::ifstream list(arguments[2]);
    for (std::string line; std::getline(list, line);) {
        lines.push_back(line);
    }
    CHECK(!lines.empty());
    std::atomic<size_t> next = 0;
    std::vector<std::thread> threads(std::stoul(arguments[4]));
    for (auto &thread : threads) {
        thread = std::thread([&] {
            for (size_t index; (index = next++) < lines.size();) {
                run(lines[index], arguments[3] + ("/" + std::to_string(index + 1)));
            }
        });
    }
    for (auto &thread : threads) {
        thread.join();
    }
}
