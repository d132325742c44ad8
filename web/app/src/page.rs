use std::ops::Deref;
use std::rc::Rc;

use warpscope_charts::{Colour, Theme};
use warpscope_state::{Action, Look, Pane, Shared, State};
use yew::prelude::*;

use crate::glue;
use crate::keeper::Keeper;

/// What every view is given: the state, and the way to change it.
#[derive(Clone, PartialEq, Properties)]
pub struct Page {
    pub state: Shared<State>,
    pub send: Callback<Action>,
    pub keeper: Shared<Keeper>,
}

impl Page {
    /// A listener that sends `action`, whatever the event.
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.send.reform(move |_| action.clone())
    }

    pub fn looks<E: 'static>(&self, look: Look) -> Callback<E> {
        self.on(Action::Look(look))
    }

    /// A listener that asks for files, and opens them.
    pub fn choose_files<E>(&self, multiple: bool) -> Callback<E> {
        let open = self.send.reform(Action::OpenFiles);
        Callback::from(move |_| glue::choose_files(multiple, glue::function(open.clone())))
    }

    pub fn shows(&self, pane: Pane) -> bool {
        self.view.embedding.shows(pane)
    }

    pub fn theme(&self) -> Theme {
        self.view.theme()
    }

    pub fn css(&self, colour: Colour) -> String {
        self.theme().css(colour)
    }
}

impl Deref for Page {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

#[derive(Clone, PartialEq)]
pub struct Store {
    pub state: Shared<State>,
    pub keeper: Shared<Keeper>,
}

impl Reducible for Store {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = State::clone(&self.state);
        state.apply(action);
        let store = if state == *self.state {
            self
        } else {
            Rc::new(Self { state: state.into(), keeper: self.keeper.clone() })
        };
        // Here and not in an effect, which a reload could come before.
        Keeper::keep(&store.keeper, &store.state);
        store
    }
}
